"""Figures and HTML reports. `page` lays out any report; the others each fill one."""

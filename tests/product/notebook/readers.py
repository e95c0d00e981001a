from burnfront.fields import open_fields, summarise

RESULTS = {"summary": summarise(open_fields(SAMPLES / "fields/samples/foam_ascii"))}  # noqa: F821

! The manual's Fortran interface, called on cells from standard input.
program solver
  use iso_c_binding
  implicit none
  include "snippet"
  integer(c_int) :: cells, cell
  integer(c_int), allocatable :: fell_back(:)
  real(c_double) :: dt
  real(c_double), allocatable :: T(:), rho(:), Y(:, :)

  read *, cells, dt
  allocate (T(cells), rho(cells), Y(10, cells), fell_back(cells))
  read *, (T(cell), rho(cell), Y(:, cell), cell=1, cells)
  if (burnfront_advance(cells, T, rho, Y, dt, fell_back) /= 0) stop 3
  print *, (T(cell), fell_back(cell), Y(:, cell), cell=1, cells)
end program

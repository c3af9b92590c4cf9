! shoal/flat.h from Fortran, with each step on another thread. From the top of a built checkout:
!
!   gfortran -fopenmp examples/flat/threads.f90 -Lbuild/lib -lshoal -Wl,-rpath,"$PWD/build/lib" -o threads
!
! Fortran's arrays are column-major, so shoal sees pixels(3, 2) as 2 rows of 3.
program threads
    use, intrinsic :: iso_c_binding
    use omp_lib, only: omp_get_thread_num
    implicit none

    integer, parameter :: i64 = c_long_long
    integer(i64), parameter :: whole = -1
    character, parameter :: nul = c_null_char

    interface
        integer(c_int) function shoal_flat_error(status, text, text_size) bind(c)
            import
            integer(c_int), value :: status
            character(c_char), intent(out) :: text(*)
            integer(i64), value :: text_size
        end function
        integer(c_int) function shoal_flat_add_float64(a, a_count, b, b_count, total, total_count) bind(c)
            import
            real(c_double), intent(in) :: a(*), b(*)
            real(c_double), intent(out) :: total(*)
            integer(i64), value :: a_count, b_count, total_count
        end function
        integer(c_int) function shoal_flat_create(type_name, extents, axes, array) bind(c)
            import
            character(c_char), intent(in) :: type_name(*)
            integer(i64), intent(in) :: extents(*)
            integer(i64), value :: axes
            integer(i64), intent(out) :: array
        end function
        integer(c_int) function shoal_flat_write_int16(array, start, values, value_count) bind(c)
            import
            integer(i64), value :: array, start, value_count
            integer(c_short), intent(in) :: values(*)
        end function
        integer(c_int) function shoal_flat_read_float64(array, start, values, value_count) bind(c)
            import
            integer(i64), value :: array, start, value_count
            real(c_double), intent(out) :: values(*)
        end function
        integer(c_int) function shoal_flat_eval(formula, array_names, arrays, array_count, number_names, numbers, &
                                                number_count, results, result_count) bind(c)
            import
            character(c_char), intent(in) :: formula(*), array_names(*), number_names(*)
            integer(i64), intent(in) :: arrays(*)
            real(c_double), intent(in) :: numbers(*)
            integer(i64), value :: array_count, number_count, result_count
            integer(i64), intent(out) :: results(*)
        end function
        integer(c_int) function shoal_flat_loop(clauses, body, shared, array_names, arrays, array_count, &
                                                number_names, numbers, number_count, unchecked) bind(c)
            import
            character(c_char), intent(in) :: clauses(*), body(*), shared(*), array_names(*), number_names(*)
            integer(i64), intent(in) :: arrays(*)
            real(c_double), intent(inout) :: numbers(*)
            integer(i64), value :: array_count, number_count, unchecked
        end function
        integer(c_int) function shoal_flat_free_all() bind(c)
            import
        end function
    end interface

    integer(c_short) :: pixels(3, 2) = reshape(int([1, 2, 3, 4, 6, 8], c_short), [3, 2])
    real(c_double) :: total(1), means(3), numbers(2) = [3, 0]
    integer(i64) :: frame, columns(1)
    integer(c_int) :: stale
    integer :: step, previous_thread = -1, changes = 0

    !$omp parallel do ordered schedule(static, 1) num_threads(3)
    do step = 1, 9
        !$omp ordered
        if (step > 1 .and. omp_get_thread_num() /= previous_thread) changes = changes + 1
        previous_thread = omp_get_thread_num()
        call take(step)
        !$omp end ordered
    end do
    print '(a, i0)', 'changes of thread: ', changes

contains

    subroutine take(step)
        integer, intent(in) :: step
        select case (step)
        case (1)
            call check(shoal_flat_add_float64([100d0], 1_i64, [100d0], 1_i64, total, 1_i64))
            print '(a, i0)', '100 + 100 = ', nint(total)
        case (2)
            call check(shoal_flat_create('int16'//nul, [2_i64, 3_i64], 2_i64, frame))
        case (3)
            call check(shoal_flat_write_int16(frame, whole, pixels, size(pixels, kind=i64)))
        case (4)
            call check(shoal_flat_eval('mean(frame, axis=0)'//nul, 'frame'//nul, [frame], 1_i64, nul, numbers, 0_i64, &
                                       columns, 1_i64))
        case (5)
            call check(shoal_flat_read_float64(columns(1), whole, means, size(means, kind=i64)))
            print '(a, 3f4.1)', 'column means:', means
        case (6)
            call check(shoal_flat_loop('range(i, 0, 6), in(frame), val(level), sum(bright)'//nul, &
                                       'if (frame[i] > level) bright++;'//nul, nul, 'frame'//nul, [frame], 1_i64, &
                                       'level, bright:int64'//nul, numbers, 2_i64, 0_i64))
            print '(a, i0)', 'pixels above 3: ', nint(numbers(2))
        case (7)
            call check(shoal_flat_free_all())
        case (8)
            stale = shoal_flat_read_float64(columns(1), whole, means, size(means, kind=i64))
        case (9)
            print '(2a)', 'after free_all: ', trim(message(stale))
        end select
    end subroutine

    function message(status)
        integer(c_int), intent(in) :: status
        character(len=2048) :: message
        if (shoal_flat_error(status, message, len(message, kind=i64)) /= 0) error stop 'no message'
        message(index(message, nul):) = ' '
    end function

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= 0) error stop trim(message(status))
    end subroutine
end program

// A right program. Optimised, its temporaries could take the place of `counts` on the stack.
#include <array>
#include <mpi.h>

typedef std::array<double, 4> Terms;

static double first_sum(const Terms &terms) {
    static Terms sums;
    MPI_Allreduce(terms.data(), sums.data(), 4, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sums[0];
}

static inline double sum_of(double term) {
    return first_sum({term, term, term, term});
}

__attribute__((noinline)) static bool sums_agree(double term) {
    double direct = first_sum({term, term, term, term});
    double inlined = sum_of(term);
    int counts[2] = {1, 1};
    MPI_Allreduce(MPI_IN_PLACE, counts, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return direct == counts[0] * term && inlined == direct;
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    bool agree = sums_agree(count);
    MPI_Finalize();
    return !agree;
}

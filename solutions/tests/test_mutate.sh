#!/usr/bin/env bash
# mutate.sh, on calls that are awkward to find.
set -euo pipefail
mutate=$(dirname "$(readlink -f "$0")")/mutate.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat >a.cu <<'END'
// cudaDeviceSynchronize() is not called here,
/* nor __syncthreads()
   here, **/ puts("nor \" MPI_Barrier(x) here"); my_MPI_Wait(x); f(MPI_Wait, '"');
CUDA_CHECK(cudaStreamWaitEvent(stream(a), // )
                               event));
if (x) __syncwarp (); else MPI_Waitall(2, both, ignored);
#pragma omp parallel
  #  pragma omp critical \
     (name)
#pragma omp barrier // every edge
END

"$mutate" a.cu >list
diff - list <<'END'
4 cudaStreamWaitEvent
6 __syncwarp
6 MPI_Waitall
8 #  pragma omp critical
10 #pragma omp barrier
END

# becomes N SED-SCRIPT
becomes() {
    "$mutate" a.cu "$1" >b.cu
    sed "$2" a.cu | diff - b.cu
}
becomes 1 '4s/(.*/(cudaError_t(cudaSuccess)/; 5s/.*/);/'
becomes 2 's/__syncwarp ()/void(0)/'
becomes 3 's/MPI_Waitall.*/int(0);/'
becomes 4 '8s/#.*//; 9s/.*//'
becomes 5 '10s/.*//'
if "$mutate" a.cu 6; then exit 1; fi

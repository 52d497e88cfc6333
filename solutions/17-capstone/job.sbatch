#!/bin/bash
#SBATCH --job-name=poisson
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=00:10:00
# Strong scaling on one input, and weak scaling with 2,048 rows a GPU: sbatch job.sbatch large.bin
set -eu
for ranks in 1 2 4 8; do
    nodes=$(((ranks + 3) / 4))
    ./make_input 16384 $((2048 * ranks + 2)) 1000 100 0 weak.bin
    srun --nodes=$nodes --ntasks=$ranks ./poisson "$1" "result-$ranks.bin"
    srun --nodes=$nodes --ntasks=$ranks ./poisson weak.bin weak-result.bin
done

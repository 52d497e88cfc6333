#!/bin/bash
#SBATCH --job-name=poisson
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=00:10:00
# Strong scaling on one input: sbatch job.sbatch large.bin
set -eu
for ranks in 1 2 4 8; do
    srun --nodes=$(((ranks + 3) / 4)) --ntasks=$ranks ./poisson "$1" "result-$ranks.bin"
done

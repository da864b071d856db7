#!/bin/bash
#SBATCH -J 'a b' -t 1-02:03 --mem-per-cpu=2G # note
#SBATCH --gres=gpu:a100:2 --exclusive -N1

srun ./train
#SBATCH --mem=1

format: 1
title: Sums of neighbours
source: neighbours.cu
makefile: true
also_hand_in: [notes.txt]
problem: neighbours
machine: single
build_points: 10
run_size: {count: 1000}

cases:
  - {name: two values, points: 30, size: {count: 2}}
  - {name: several blocks, points: 30, size: {count: 1001}, shows_technique: true}

technique:
  - name: a kernel computes the sums
    points: 30
    blocks: true
    require:
      - {measure: right_without_kernels, at_most: 0.1}

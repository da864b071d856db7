name: Job statistics
description: See what your jobs used of their CPUs, memory and GPUs.
category: Jobs
icon: fas://chart-line
new_window: true

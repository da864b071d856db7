# The built-in rules. docs/notes.md explains the keys, and how a site changes a rule.
# Within a group the first rule that applies wins, so the more telling ones come first.

out_of_memory:
  group: memory
  severity: critical
  when: {value: state, operator: is, text: OUT_OF_MEMORY}
  message: >
    The job was killed for needing more memory than it had ({memory_per_node} per node). A sudden
    rise can fall between two samples, so the peak shown may be lower. Ask for more.
  advise: memory

no_gpu_used:
  group: gpu
  severity: critical
  waste: unused_gpus
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: unused_gpus, operator: above, number: 0}
      - {value: used_gpus, operator: is, number: 0}
  message: >
    The job held a GPU for {run_time} and was never seen to use one. Check that the program was
    built with GPU support and finds the device. If it needs none, drop --gres or --gpus: the job
    will start sooner.

abandoned:
  group: [time, cpu, gpu]
  severity: critical
  waste: standstill
  when:
    all:
      - {value: interactive, operator: is, text: "yes"}
      - {value: idle_share, operator: at_least, number: 10}
  message: >
    The job shows no activity after {idle_after} (hours and minutes), and held its nodes for
    {idle_time} more. End an interactive job when you leave it.

hung:
  group: [time, cpu, gpu]
  severity: critical
  waste: standstill
  when:
    all:
      - {value: state, operator: is, text: TIMEOUT}
      - {value: idle_share, operator: at_least, number: 10}
  message: >
    The job shows no activity after {idle_after} (hours and minutes), and then waited {idle_time}
    for its time limit. It probably hung, so more time will not help. See what its output says at
    that moment.

hung_gpu:
  group: [time, cpu, gpu]
  severity: critical
  waste: standstill
  when:
    all:
      - {value: state, operator: is, text: TIMEOUT}
      - {value: gpu_idle_share, operator: at_least, number: 20}
  message: >
    The job's GPUs show no activity after {idle_after} (hours and minutes), and it then ran
    {idle_time} to its time limit. It may have hung while its processes waited for one another. See
    what its output says at that moment before you ask for more time.

idle_end:
  group: [cpu, gpu]
  severity: warning
  waste: standstill
  when: {value: idle_share, operator: at_least, number: 20}
  message: >
    The job shows no activity after {idle_after} (hours and minutes), for {idle_time}. See what it
    waited for then.

idle_gpu_end:
  group: gpu
  severity: warning
  waste: standstill
  when: {value: gpu_idle_share, operator: at_least, number: 50}
  message: >
    The job's GPUs show no activity after {idle_after} (hours and minutes), for {idle_time}. If it
    had not hung, move that part of the work into a job without a GPU.

timeout:
  group: time
  severity: critical
  when: {value: state, operator: is, text: TIMEOUT}
  message: >
    The job was stopped at its time limit, after {run_time}. Unless that was the plan, ask for more
    time, or have the program save its state so that another job can go on from there.
  advise: time

near_time_limit:
  group: time
  severity: warning
  when:
    all:
      - {value: state, operator: is, text: COMPLETED}
      - {value: time_usage, operator: at_least, number: 95}
  message: >
    The job finished after {run_time}, within 5% of its time limit of {time_limit}. The next run may
    be stopped.
  advise: time

near_memory_limit:
  group: memory
  severity: warning
  when:
    all:
      - {value: state, operator: is, text: COMPLETED}
      - {value: peak_memory_usage, operator: at_least, number: 95}
  message: >
    The job used {peak_memory} on a node, within 5% of the memory that it had. The next run may be
    killed.
  advise: memory

unused_gpu:
  group: gpu
  severity: critical
  waste: unused_gpus
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: unused_gpus, operator: above, number: 0}
  message: >
    {unused_gpus} of the job's {gpus} GPUs did no work. Most programs use one GPU unless they are
    told to use more. Set yours up for all of them, or ask for fewer.
  advise: gpus

gpu_waiting_for_io:
  group: [gpu, cpu]
  severity: warning
  waste: low_gpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpu_utilization, operator: below, number: 50}
      - {value: io_pressure, operator: at_least, number: 20}
  message: >
    GPU utilization was {gpu_utilization}, and the job was waiting for I/O for {io_pressure} of its
    time. Read fewer and larger files, or from a faster disk.

starved_gpu:
  group: [gpu, cpu]
  severity: warning
  waste: low_gpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpu_utilization, operator: below, number: 50}
      - {value: cpu_utilization, operator: at_least, number: 45}
      - {value: core_utilization, operator: at_least, number: 90}
  message: >
    GPU utilization was only {gpu_utilization}, while every core was busy: the GPU probably waits
    for the CPU. Ask for more cores, and have the program use them, as for more data loaders.
  advise: more_cores

very_low_gpu:
  group: gpu
  severity: critical
  waste: low_gpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpu_utilization, operator: below, number: 15}
  message: >
    GPU utilization was only {gpu_utilization}. A GPU that idles this much is usually waiting for
    files or for the CPU. Try more data loaders or larger batches, or move the work that needs no
    GPU into a job of its own.
  advise: gpu_type

low_gpu:
  group: gpu
  severity: warning
  waste: low_gpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpu_utilization, operator: below, number: 25}
  message: >
    GPU utilization was {gpu_utilization}. Larger batches or faster input may raise it, or a smaller
    GPU may do the same work.
  advise: gpu_type

low_sm_activity:
  group: gpu
  severity: warning
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpu_utilization, operator: at_least, number: 50}
      - {value: sm_activity, operator: below, number: 25}
  message: >
    The GPU was busy for {gpu_utilization} of the time, but its SM activity was only {sm_activity}:
    the work is too small to fill it. Try larger batches, or a smaller GPU.
  advise: gpu_type

throttled_gpu:
  severity: warning
  when: {value: gpu_throttling, operator: at_least, number: 10}
  message: >
    Power or heat throttled the job's GPUs for {gpu_throttling} of its time. That is no fault of the
    job; tell the administrators if it happens often.

unused_node:
  group: cpu
  severity: critical
  waste: unused_nodes
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: unused_nodes, operator: above, number: 0}
      - {value: suggested_nodes, operator: above, number: 0}
  message: >
    {unused_nodes} of the job's {nodes} nodes did no work. A program reaches other nodes only if it
    is made to, as with MPI, and is started by srun or mpirun. Otherwise, ask for fewer.
  advise: nodes

too_many_threads:
  group: cpu
  severity: warning
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: cpu_pressure, operator: at_least, number: 25}
      - {value: cpu_utilization, operator: at_least, number: 80}
  message: >
    Threads waited for a core for {cpu_pressure} of the time, so the job probably runs more threads
    than cores. Set OMP_NUM_THREADS and the like to $SLURM_CPUS_PER_TASK.

waiting_for_io:
  group: cpu
  severity: warning
  waste: low_cpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: io_pressure, operator: at_least, number: 20}
      - {value: cpu_utilization, operator: below, number: 80}
  message: >
    CPU utilization was {cpu_utilization}, and the job was waiting for I/O for {io_pressure} of its
    time. Read and write fewer and larger files, or on a faster disk.

too_many_cores:
  group: cpu
  severity: warning
  waste: low_cpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: cores_per_gpu, operator: above, number: 8}
      - {value: cpu_utilization, operator: below, number: 15}
  message: >
    The job held {cores} cores and kept {busy_cores} busy. Ask for fewer cores: a GPU whose node has
    none left is of no use to others.
  advise: cores

serial_program:
  group: cpu
  severity: critical
  waste: low_cpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpus, operator: is, number: 0}
      - {value: nodes, operator: is, number: 1}
      - {value: cores, operator: above, number: 1}
      - {value: busy_cores, operator: at_least, number: 0.8}
      - {value: busy_cores, operator: at_most, number: 1.05}
      - {value: physical_cores, operator: above, number: 1}
  message: >
    The job had {cores} cores and kept about one busy, as a serial program does. More cores do not
    make such a program faster. Turn on its threads, if it has any, or ask for one core.
  advise: cores

very_low_cpu:
  group: cpu
  severity: critical
  waste: low_cpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpus, operator: is, number: 0}
      - {value: cpu_utilization, operator: below, number: 65}
      - {value: core_utilization, operator: below, number: 65}
  message: >
    CPU utilization was only {cpu_utilization}: on average, {busy_cores} of {cores} allocated cores
    had work. Check that the program starts a thread or process for each core, and is not waiting
    for files or the network.

low_cpu:
  group: cpu
  severity: warning
  waste: low_cpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpus, operator: is, number: 0}
      - {value: cpu_utilization, operator: below, number: 80}
      - {value: core_utilization, operator: below, number: 80}
  message: >
    CPU utilization was {cpu_utilization}. The program may be waiting for files, or may finish
    almost as soon on fewer cores.

too_many_nodes:
  group: cpu
  severity: warning
  when:
    all:
      - {value: gpus, operator: is, number: 0}
      - {value: nodes, operator: above, number: 1}
      - {value: cores_per_node, operator: below, number: 16}
      - {value: peak_memory, operator: below, number: 32}
  message: >
    The job spread {cores} cores over {nodes} nodes, and used at most {peak_memory} on each.
    Processes talk faster within a node than between nodes, so fill each node before taking
    another: lower --nodes, and raise --ntasks-per-node.

too_much_memory:
  group: memory
  severity: warning
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: state, operator: is, text: COMPLETED}
      - {value: memory_usage, operator: below, number: 60}
      - {value: spare_memory, operator: at_least, number: 2}
  message: >
    The job had {memory_per_node} of memory per node and used at most {peak_memory}. Asking for less
    lets a job start sooner, and leaves the rest to others.
  advise: memory

too_much_time:
  group: time
  severity: info
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: state, operator: is, text: COMPLETED}
      - {value: time_usage, operator: below, number: 50}
      - {value: spare_time, operator: at_least, number: 30}
  message: >
    The job ran for {run_time}, and its time limit was {time_limit}. With a lower limit, Slurm
    can fit a job into gaps in the schedule.
  advise: time

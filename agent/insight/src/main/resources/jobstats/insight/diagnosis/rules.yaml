# The built-in rules. docs/notes.md explains the keys, and how a site changes a rule.
# Within a group the first rule that applies wins, so the more telling ones come first.

gpu_hardware_fault:
  group: [fault, gpu_memory]
  severity: critical
  when: {value: gpu_fault_source, operator: is, text: hardware}
  message: >
    While the job ran, {faulty_gpu} reported {gpu_faults}. That points at the hardware. Tell the
    administrators, and if the job failed or its results look wrong, run it again on another node.

gpu_program_fault:
  group: fault
  severity: warning
  when: {value: gpu_fault_source, operator: is, text: program}
  message: >
    While the job ran, {faulty_gpu} reported {gpu_faults}. That points at the program. Run it under
    compute-sanitizer to find the place.

gpu_unclear_fault:
  group: fault
  severity: warning
  when: {value: gpu_fault_source, operator: is, text: unclear}
  message: >
    While the job ran, {faulty_gpu} reported {gpu_faults}, which can come from the program, the
    driver or the hardware. If it happens only on that node, tell the administrators.

failed_step:
  severity: critical
  when:
    all:
      - {value: failed_steps, operator: above, number: 0}
      - {value: state, operator: is, text: COMPLETED}
      - {value: interactive, operator: is, text: "no"}
  message: >
    Step {failed_step} failed with {step_failure}. In all, {failed_steps} of {steps} steps failed.
    Slurm calls the job COMPLETED, as only the script's last command counts for that, so check its
    results. With `set -e`, a script ends at a command that fails.

first_failed_step:
  severity: warning
  when:
    all:
      - {value: failed_steps, operator: above, number: 0}
      - {value: interactive, operator: is, text: "no"}
      - any:
          - {value: state, operator: is, text: [TIMEOUT, RUNNING]}
          - all:
              - {value: state, operator: is, text: FAILED}
              - any:
                  - {value: steps, operator: above, number: 1}
                  - {value: step_stopped, operator: is, text: "yes"}
  message: >
    The first step to fail was {failed_step}, with {step_failure}. Start with what the output says
    there.

out_of_memory:
  group: memory
  severity: critical
  when: {value: state, operator: is, text: OUT_OF_MEMORY}
  message: >
    The job was killed for needing more memory than it had ({memory_per_node} per node). A sudden
    rise can fall between two samples, so the peak shown may be lower. Ask for more.
  advise: memory

oom_kill:
  group: memory
  severity: critical
  when: {value: oom_kills, operator: above, number: 0}
  message: >
    The kernel killed a process of the job for lack of memory, though Slurm's state does not say so.
    The job had {memory_per_node} per node, and a step that srun starts can have less.
  advise: memory

doubted_figures:
  group: [doubt, memory, cpu]
  severity: warning
  when: {value: doubted, operator: is, text: "yes"}
  message: >
    The job's figures for CPU and memory are in doubt: a GPU was busy while its node shows almost no
    use of either. The work probably ran outside the job's cgroup, where it cannot be counted, as
    happens with Docker. Do not size the job by these figures.

failed_at_full_memory:
  group: memory
  severity: critical
  when:
    all:
      - {value: state, operator: is, text: FAILED}
      - {value: timed_out, operator: is, text: "no"}
      - {value: peak_resident_usage, operator: at_least, number: 95}
      # Slurm's own count can be mostly page cache, so it needs a kill or an abort beside it.
      - any:
          - {value: data, operator: is_not, text: slurm}
          - {value: signal, operator: is, number: 9}
          - {value: signal, operator: is, number: 6}
  message: >
    The job failed, and its memory was full: it needed {peak_memory} on a node, and had
    {memory_per_node}. It probably ran out of memory.
  advise: memory

failed_at_full_gpu_memory:
  group: gpu_memory
  severity: critical
  when:
    all:
      - {value: state, operator: is, text: FAILED}
      - {value: timed_out, operator: is, text: "no"}
      - {value: peak_gpu_memory_usage, operator: at_least, number: 95}
  message: >
    The job failed, and the memory of {fullest_gpu} was {peak_gpu_memory_usage} full. Unless the
    program reserves it all at its start, it probably ran out of GPU memory, which --mem does not
    raise. Try smaller batches, or a GPU with more.

swapped:
  group: memory
  severity: warning
  when:
    all:
      - {value: swap, operator: above, number: 0}
      - {value: peak_resident_usage, operator: at_least, number: 90}
  message: >
    The job needed {peak_memory} on a node and had {memory_per_node}, so up to {swap} went to swap,
    which is far slower.
  advise: memory

swapped_with_room:
  group: memory
  severity: info
  when: {value: swap, operator: at_least, number: 1}
  message: >
    Up to {swap} of the job's memory went to swap, though it was seen to need less than it had.
    Cached files or other jobs may have crowded it out. Tell the administrators if it ran slowly.

waiting_for_memory:
  group: memory
  severity: warning
  when: {value: memory_pressure, operator: at_least, number: 10}
  message: >
    The job was waiting for memory for {memory_pressure} of its time, as when the files that it
    keeps reading do not fit. It may run faster with more.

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
    The job shows no activity after {idle_after} of run time, and held its nodes for {idle_time}
    more. End an interactive job when you leave it.

abandoned_gpu:
  group: gpu
  severity: warning
  waste: standstill
  when:
    all:
      - {value: interactive, operator: is, text: "yes"}
      - any:
          - {value: gpu_idle_share, operator: at_least, number: 50}
          - all:
              - {value: state, operator: is, text: TIMEOUT}
              - {value: gpu_idle_share, operator: at_least, number: 20}
  message: >
    The job's GPUs show no activity after {idle_after} of run time, and it held them for {idle_time}
    more. Do the work that needs no GPU in a session without one.

hung:
  group: [time, cpu, gpu]
  severity: critical
  waste: standstill
  when:
    all:
      - {value: timed_out, operator: is, text: "yes"}
      - {value: interactive, operator: is, text: "no"}
      - {value: idle_share, operator: at_least, number: 10}
  message: >
    The job shows no activity after {idle_after} of run time, and then waited {idle_time} for its
    time limit. It probably hung, so more time will not help. See what its output says at that
    moment.

hung_gpu:
  group: [time, cpu, gpu]
  severity: critical
  waste: standstill
  when:
    all:
      - {value: timed_out, operator: is, text: "yes"}
      - {value: interactive, operator: is, text: "no"}
      - {value: gpu_idle_share, operator: at_least, number: 20}
  message: >
    The job's GPUs show no activity after {idle_after} of run time, and it then ran {idle_time} to
    its time limit. It may have hung while its processes waited for one another. See what its output
    says at that moment before you ask for more time.

hung_on_one_gpu:
  group: [time, cpu, gpu, stop]
  severity: critical
  waste: standstill
  when:
    all:
      - {value: timed_out, operator: is, text: "yes"}
      - {value: interactive, operator: is, text: "no"}
      - {value: later_gpu_utilization, operator: at_least, number: 85}
  message: >
    {stopped_gpu} stopped working after {gpu_stopped_after} of run time, while the other GPUs stayed
    busy until the time limit. See what that GPU's process wrote at that moment. If the GPUs work on
    one task, the others only waited for it: the job hung, and a longer limit would not have saved
    it. If they ran separate tasks, that one ended early and the others ran out of time.

waited_for_one_gpu:
  group: [gpu, cpu, stop]
  severity: critical
  waste: standstill
  when:
    all:
      - {value: state, operator: is, text: [FAILED, OUT_OF_MEMORY, CANCELLED, RUNNING]}
      - {value: interactive, operator: is, text: "no"}
      - {value: later_gpu_utilization, operator: at_least, number: 85}
  message: >
    {stopped_gpu} stopped working after {gpu_stopped_after} of run time, while the other GPUs stayed
    busy. A GPU that waits for another looks busy, so unless they ran separate tasks, the job
    probably hung there. See what that GPU's process wrote at that moment. A later error, such as a
    timeout in NCCL, is only a consequence.

hung_from_start:
  group: [gpu, time, cpu]
  severity: critical
  waste: standstill
  when:
    all:
      - {value: state, operator: is, text: [TIMEOUT, FAILED, CANCELLED, RUNNING]}
      - {value: interactive, operator: is, text: "no"}
      - {value: conclusive, operator: is, text: "yes"}
      - {value: unused_gpus, operator: above, number: 0}
      - {value: unused_gpu_share, operator: below, number: 50}
      - {value: slowest_gpu_utilization, operator: at_least, number: 90}
  message: >
    {unused_gpu} never worked, while the other GPUs were busy nearly all the time. A GPU that waits
    for another looks busy, so the job may have hung from its start. Check that its output shows
    progress, and what that GPU's process wrote, before you change the request.

idle_end:
  group: [cpu, gpu]
  severity: warning
  waste: standstill
  when: {value: idle_share, operator: at_least, number: 20}
  message: >
    The job shows no activity after {idle_after} of run time, and none for the {idle_time} that
    followed. See what it was waiting for.

idle_gpu_end:
  group: gpu
  severity: warning
  waste: standstill
  when: {value: gpu_idle_share, operator: at_least, number: 50}
  message: >
    The job's GPUs show no activity after {idle_after} of run time, and none for the {idle_time}
    that followed. If the job did not hang, move that part of the work into a job without a GPU.

nextflow_timeout:
  group: time
  severity: critical
  when:
    all:
      - {value: state, operator: is, text: FAILED}
      - {value: timed_out, operator: is, text: "yes"}
  message: >
    The task reached its time limit of {time_limit}. Nextflow has Slurm warn a task just before
    that, and the task then fails with exit code 140. Ask for more time.
  advise: time

timeout:
  group: time
  severity: critical
  when:
    all:
      - {value: timed_out, operator: is, text: "yes"}
      - {value: interactive, operator: is, text: "no"}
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
      - {value: interactive, operator: is, text: "no"}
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

stopped_gpu:
  group: [gpu, stop]
  severity: warning
  waste: unused_gpus
  when: {value: gpu_stopped_share, operator: at_least, number: 25}
  message: >
    {stopped_gpu} stopped working after {gpu_stopped_after} of run time, while the other GPUs went
    on. If its process did not fail then, share the work more evenly, or run the parts as separate
    jobs.

failed_after_gpu_stopped:
  group: stop
  severity: warning
  when:
    all:
      - {value: state, operator: is, text: [FAILED, OUT_OF_MEMORY]}
      - {value: gpu_stopped_share, operator: at_least, number: 0}
  message: >
    {stopped_gpu} stopped working after {gpu_stopped_after} of run time, while the other GPUs went
    on, and the job later failed. See what that GPU's process wrote at that moment.

straggling_gpu:
  group: gpu
  severity: warning
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - any:
          - all:
              - {value: slowest_gpu_utilization, operator: at_most, number: 60}
              - {value: other_gpu_utilization, operator: at_least, number: 90}
          - all:
              - {value: slowest_gpu_utilization, operator: at_most, number: 40}
              - {value: other_gpu_utilization, operator: at_least, number: 75}
  message: >
    {slowest_gpu} was busy for {slowest_gpu_utilization} of the time, and the other GPUs for
    {other_gpu_utilization}. If they work in step, it is a straggler: the others only look busy
    while they wait for it. See what holds up its process, such as its input or its cores.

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
      # One thread beside an idle one is a loader first, even if the two share a core.
      - any:
          - {value: cpu_utilization, operator: at_least, number: 90}
          - {value: single_threaded, operator: is, text: "no"}
      - {value: core_utilization, operator: at_least, number: 90}
  message: >
    GPU utilization was only {gpu_utilization}, and CPU utilization of {cpu_utilization} is enough
    to keep each physical core at work: the GPU probably waits for the CPU. Ask for more cores, and
    have the program use them, for example with more data loaders.
  advise: more_cores

gpu_behind_one_thread:
  group: [gpu, cpu]
  severity: critical
  waste: low_gpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpu_utilization, operator: below, number: 15}
      - {value: single_threaded, operator: is, text: "yes"}
  message: >
    GPU utilization was only {gpu_utilization}, with {busy_cores} of {cores} cores always busy. The
    GPU waits for one thread, such as a single-process data loader. Load the data with several
    workers, or move the work that needs no GPU into a job of its own.

single_process_loader:
  group: [gpu, cpu]
  severity: warning
  waste: low_gpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpu_utilization, operator: below, number: 50}
      - {value: single_threaded, operator: is, text: "yes"}
  message: >
    GPU utilization was only {gpu_utilization}, with {busy_cores} of {cores} cores always busy. The
    GPU probably waits for a single-process data loader. Keep the cores, and load the data with
    several workers, as with num_workers in PyTorch. Each worker needs a core.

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
    the work is too small to occupy its compute units. Try larger batches, or a smaller GPU.
  advise: gpu_type

throttled_gpu:
  severity: warning
  when: {value: gpu_throttling, operator: at_least, number: 10}
  message: >
    Power or heat throttled the job's GPUs for {gpu_throttling} of its time. That is not the job's
    fault. Tell the administrators if it happens often.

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

threads_on_few_cores:
  group: cpu
  severity: critical
  waste: low_cpu
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: threads_per_busy_core, operator: at_least, number: 2}
      - {value: busy_cores, operator: at_least, number: 0.8}
      - {value: cpu_utilization, operator: below, number: 60}
  message: >
    On average {running_threads} threads were ready to run, but only {busy_cores} of {cores} cores
    had work. The threads are probably bound to too few cores. Check --cpus-per-task on srun, and
    the binding of mpirun or OpenMP.

more_threads_than_cores:
  group: cpu
  severity: warning
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: threads_per_core, operator: at_least, number: 1.5}
      - {value: cpu_utilization, operator: at_least, number: 60}
  message: >
    On average {running_threads} threads ran on the job's {cores} cores, and had to take turns. Set
    OMP_NUM_THREADS and the like to $SLURM_CPUS_PER_TASK.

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

heavy_metadata:
  group: files
  severity: warning
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: metadata_rate, operator: at_least, number: 300}
      - any:
          - {value: gpu_utilization, operator: below, number: 50}
          - all:
              - {value: gpus, operator: is, number: 0}
              - {value: cpu_utilization, operator: below, number: 80}
              - {value: core_utilization, operator: below, number: 80}
  message: >
    The job probably waited for {metadata_file_system}: each node made {metadata_rate} metadata
    operations a second there, such as opens and lookups. Pack small files into a few large ones, or
    copy them to a local disk first.

heavy_file_traffic:
  group: files
  severity: warning
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: file_rate, operator: at_least, number: 80}
      - any:
          - {value: gpu_utilization, operator: below, number: 50}
          - all:
              - {value: gpus, operator: is, number: 0}
              - {value: cpu_utilization, operator: below, number: 80}
              - {value: core_utilization, operator: below, number: 80}
  message: >
    The job may have waited for {file_system}, where each node read and wrote {file_rate} on
    average. Copy what it reads more than once to a local disk, and write less often.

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
    The job held {cores} cores and kept {busy_cores} busy. Ask for fewer cores: nobody can use a
    node's other GPUs once its cores are taken.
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
      - {value: resident_memory_usage, operator: below, number: 60}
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

# The built-in notes. docs/notes.md explains the keys, and how a site changes a rule.
# Within a group the first rule that applies wins, so the more telling ones come first.

out_of_memory:
  group: memory
  severity: critical
  when: {value: state, operator: is, text: OUT_OF_MEMORY}
  message: >
    The job was killed for needing more memory than it had ({memory_per_node} per node). A sudden
    rise can fall between two samples, so the peak shown may be lower. Try twice as much.
  paste: "#SBATCH --mem={doubled_memory}"

timeout:
  group: time
  severity: critical
  when: {value: state, operator: is, text: TIMEOUT}
  message: >
    The job was stopped at its time limit, after {run_time}. Unless that was the plan, ask for more
    time, or have the program save its state so that another job can go on from there.
  paste: "#SBATCH --time={doubled_time}"

no_gpu_used:
  group: gpu
  severity: critical
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: unused_gpus, operator: above, number: 0}
      - {value: used_gpus, operator: is, number: 0}
  message: >
    The job held a GPU for {run_time} and was never seen to use one. Check that the program was
    built with GPU support and finds the device. If it needs none, drop --gres or --gpus: the job
    will start sooner.

unused_gpu:
  group: gpu
  severity: critical
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: unused_gpus, operator: above, number: 0}
  message: >
    {unused_gpus} of the job's {gpus} GPUs did no work. Most programs use one GPU unless they are
    told to use more. Set yours up for all of them, or ask for fewer.
  paste: "#SBATCH --gres={suggested_gres}"

very_low_gpu:
  group: gpu
  severity: critical
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpu_utilization, operator: below, number: 15}
  message: >
    GPU utilization was only {gpu_utilization}. A GPU that idles this much is usually waiting for
    files or for the CPU. Try more data loaders or larger batches, or move the work that needs no
    GPU into a job of its own.

low_gpu:
  group: gpu
  severity: warning
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpu_utilization, operator: below, number: 25}
  message: >
    GPU utilization was {gpu_utilization}. Larger batches or faster input may raise it, or a smaller
    GPU may do the same work.

unused_node:
  group: cpu
  severity: critical
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: unused_nodes, operator: above, number: 0}
      - {value: suggested_nodes, operator: above, number: 0}
  message: >
    {unused_nodes} of the job's {nodes} nodes did no work. A program reaches other nodes only if it
    is made to, as with MPI, and is started by srun or mpirun. Otherwise, ask for fewer.
  paste: "#SBATCH --nodes={suggested_nodes}"

serial_program:
  group: cpu
  severity: critical
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpus, operator: is, number: 0}
      - {value: nodes, operator: is, number: 1}
      - {value: cores, operator: above, number: 1}
      - {value: busy_cores, operator: at_least, number: 0.8}
      - {value: busy_cores, operator: at_most, number: 1.05}
  message: >
    The job had {cores} cores and kept about one busy, as a serial program does. More cores do not
    make such a program faster. Turn on its threads, if it has any, or ask for one core.
  paste: ["#SBATCH --ntasks=1", "#SBATCH --cpus-per-task=1"]

very_low_cpu:
  group: cpu
  severity: critical
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpus, operator: is, number: 0}
      - {value: cpu_utilization, operator: below, number: 65}
  message: >
    CPU utilization was only {cpu_utilization}: on average, {busy_cores} of {cores} allocated cores
    had work. Check that the program starts a thread or process for each core, and is not waiting
    for files or the network.

low_cpu:
  group: cpu
  severity: warning
  when:
    all:
      - {value: conclusive, operator: is, text: "yes"}
      - {value: gpus, operator: is, number: 0}
      - {value: cpu_utilization, operator: below, number: 80}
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
    The job had {memory_per_node} of memory per node and used at most {peak_memory}. Asking for that
    peak plus 20% lets it start sooner, and leaves the rest to others.
  paste: "#SBATCH --mem={suggested_memory}"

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
    The job ran for {run_time}, and its time limit was {time_limit}. With a limit of its run time plus
    20%, Slurm can fit it into gaps in the schedule.
  paste: "#SBATCH --time={suggested_time}"

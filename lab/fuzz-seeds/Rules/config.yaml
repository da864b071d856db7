notes:
  too_many_nodes: {enabled: false}
  too_much_memory:
    link: https://hpc.example.org/memory
  long_debug_job:
    severity: warning
    when:
      all:
        - {value: partition, operator: is, text: [debug, test]}
        - {value: run_time, operator: above, number: 30}
    message: The {partition} partition is for short tests, and this job ran for {run_time}.
    paste: "#SBATCH --partition=main"
  grafana:
    message: Graphs of this job are at
    link: https://grafana.example.org/d/job?var-JobID={raw_id}&from={start_ms}&to={end_ms}

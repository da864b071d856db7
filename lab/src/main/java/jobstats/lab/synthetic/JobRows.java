package jobstats.lab.synthetic;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Synthetic jobs as rows of Slurm's job table. */
final class JobRows {
  private static final int ROWS_PER_STATEMENT = 500;

  /** The id that slurmdbd gives the first site-defined TRES, which in the lab is gres/gpu. */
  private static final int GPU_TRES = 1001;

  private static final long NO_VALUE = 0xfffffffeL;
  private static final int COMPLETED = 3;

  private JobRows() {}

  static List<String> inserts(List<SyntheticJob> jobs) {
    return jobs.stream().collect(Collectors.groupingBy(SyntheticJob::cluster)).values().stream()
        .flatMap(ofCluster -> ofCluster.stream().gather(Gatherers.windowFixed(ROWS_PER_STATEMENT)))
        .map(JobRows::insert)
        .toList();
  }

  private static String insert(List<SyntheticJob> jobs) {
    return "INSERT INTO `%s_job_table` (`%s`) VALUES %s"
        .formatted(
            jobs.getFirst().cluster(),
            String.join("`,`", row(jobs.getFirst()).keySet()),
            jobs.stream().map(JobRows::values).collect(Collectors.joining(",")));
  }

  private static String values(SyntheticJob job) {
    return row(job).values().stream()
        .map(value -> "'" + value + "'")
        .collect(Collectors.joining(",", "(", ")"));
  }

  private static SortedMap<String, Object> row(SyntheticJob job) {
    long mebibytesPerCpu = Cgroup.MEMORY_PER_CPU >> 20;
    String tres =
        "1=%d,2=%d,4=%d,5=%d"
                .formatted(job.cpus(), job.cpus() * mebibytesPerCpu, job.hosts().size(), job.cpus())
            + (job.gpus() > 0 ? "," + GPU_TRES + "=" + job.gpus() : "");
    SortedMap<String, Object> row = new TreeMap<>();
    for (String column :
        List.of("id_resv", "id_wckey", "id_user", "id_group", "het_job_id", "state_reason_prev")) {
      row.put(column, 0);
    }
    row.putAll(
        Map.of(
            "id_job",
            job.id(),
            "job_name",
            "synthetic",
            "account",
            "root",
            "id_assoc",
            2,
            "id_qos",
            1,
            "partition",
            "main",
            "priority",
            1,
            "het_job_offset",
            NO_VALUE,
            "state",
            COMPLETED,
            "work_dir",
            "/tmp"));
    row.putAll(
        Map.of(
            "cpus_req",
            job.cpus(),
            "mem_req",
            job.cpusPerNode() * mebibytesPerCpu,
            "nodelist",
            job.nodeList(),
            "nodes_alloc",
            job.hosts().size(),
            "tres_alloc",
            tres,
            "tres_req",
            tres));
    row.putAll(
        Map.of(
            "time_submit",
            job.start() - 10,
            "time_eligible",
            job.start() - 10,
            "time_start",
            job.start(),
            "time_end",
            job.end(),
            "mod_time",
            job.end(),
            "timelimit",
            (job.end() - job.start()) / 60 + 60));
    return row;
  }
}

package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.job.Allocation;
import jobstats.core.process.Command;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * A real Snakemake and a real submitit run, are advised on, and run again with that advice. Slurm
 * measures their memory, and kills a task that takes more than it asked for. Each task lasts over a
 * minute, as its counts of a shorter step are no ground for a cut.
 */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class WorkflowToolsIT {
  private static final double MB = 1 << 20;

  private static final String PYTHON =
      new Command(
              List.of(Checkout.root() + "/scripts/lab/workflows"),
              System.getenv(),
              Duration.ofMinutes(9))
          .run()
          .strip();

  @AutoClose
  private static final Lab LAB =
      Lab.start(
          Map.of(
              "LAB_SLURM_EXTRA",
              "JobAcctGatherFrequency=task=1\nJobAcctGatherParams=OverMemoryKill"),
          List.of());

  private static final Site SITE =
      LAB.install("tools")
          .set("slurm.conf", LAB.variable("SLURM_CONF"))
          .set("prometheus.exporters", "[]")
          .set("prometheus.sampling_period", "1s");

  @Test
  void snakemakesRulesFinishWithLess() throws IOException {
    Path work = Files.createDirectories(LAB.directory().resolve("snakemake"));
    Files.writeString(
        work.resolve("Snakefile"),
        """
        rule all:
            input: expand("{step}.{sample}", step=["small", "large"], sample=["a", "b"])

        rule small:
            output: "small.{sample}"
            resources: mem_mb=8000, runtime=60
            shell: "sleep 61; touch {output}"

        rule large:
            output: "large.{sample}"
            resources: mem_mb=4000, runtime=60
            shell: "python3 -c 'import time; held = b\\"x\\" * (900 << 20); time.sleep(61)'; touch {output}"
        """);
    String snakemake =
        "snakemake --slurm --jobs 4 --forceall --default-resources slurm_account=materials"
            + " slurm_partition=main";
    run(work, snakemake);
    awaitJobs(work, 4);

    Path profile = Files.createDirectories(work.resolve("advice"));
    Files.writeString(
        profile.resolve("config.yaml"),
        SITE.jobstats("advise", "--workflow", "--format", "snakemake").checked());
    run(work, snakemake + " --profile advice");

    List<List<String>> jobs = awaitJobs(work, 8);
    for (List<String> job : jobs.subList(4, 8)) {
      boolean small = job.get(1).contains("small");
      assertThat(memory(job))
          .as(jobs.toString())
          .isBetween((small ? 100 : 900) * MB, (small ? 2048 : 3072) * MB);
    }
    // Snakemake submits in any order, and only the small rule wastes enough memory for a note.
    List<String> wasteful =
        jobs.stream().filter(job -> job.get(1).contains("small")).findFirst().orElseThrow();
    assertThat(SITE.jobstats(wasteful.getFirst()).checked())
        .contains("set-resources:")
        .doesNotContain("#SBATCH");
  }

  @Test
  void submititsTasksFinishWithLess() throws IOException {
    Path work = Files.createDirectories(LAB.directory().resolve("submitit"));
    String program =
        """
        import submitit, time
        executor = submitit.AutoExecutor(folder="logs")
        executor.update_parameters(mem_gb=16, timeout_min=60, slurm_partition="main")
        %s
        for job in executor.map_array(time.sleep, [61, 61, 61]):
            job.result()
        """;
    Files.writeString(work.resolve("sweep.py"), program.formatted(""));
    run(work, PYTHON + " sweep.py");
    String first = awaitJobs(work, 3).getFirst().getFirst();

    String report = SITE.jobstats(first).checked();
    String line =
        report
            .lines()
            .map(String::strip)
            .filter(one -> one.startsWith("executor."))
            .findAny()
            .orElse(report);
    Files.writeString(work.resolve("sweep.py"), program.formatted(line));
    run(work, PYTHON + " sweep.py");

    assertThat(report).doesNotContain("#SBATCH");
    assertThat(awaitJobs(work, 6).subList(3, 6)).allMatch(job -> memory(job) == 2048 * MB);
  }

  private static void run(Path work, String command) {
    Map<String, String> environment = new HashMap<>(LAB.environment());
    environment.putAll(
        Map.of(
            "HOME",
            work.toString(),
            "USER",
            System.getProperty("user.name"),
            "PATH",
            "/usr/bin:/bin"));
    new Command(
            List.of("sh", "-c", "cd \"$0\" && " + command, work.toString()),
            environment,
            Duration.ofMinutes(6))
        .run();
  }

  /** The id, name and allocation of a directory's jobs, once so many have completed. */
  private static List<List<String>> awaitJobs(Path work, int count) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () ->
                LAB.run(
                        "sacct",
                        "-XnP",
                        "--noconvert",
                        "-S",
                        "now-1hour",
                        "-o",
                        "JobID,JobName,AllocTRES,State,WorkDir")
                    .checked()
                    .lines()
                    .filter(line -> line.endsWith("|COMPLETED|" + work))
                    .map(line -> List.of(line.split("\\|", -1)))
                    .toList(),
            jobs -> jobs.size() == count);
  }

  private static double memory(List<String> job) {
    return Allocation.parse(job.get(2), 1).memory().orElseThrow();
  }
}

package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The native programs under {@code ulimit -v}, as on a login node. NodeExporterIT has the exporter.
 */
@Execution(ExecutionMode.CONCURRENT)
class AddressLimitIT {
  static final List<String> TWO_GIGABYTES = List.of("/usr/bin/prlimit", "--as=2000000000");

  private final Site site = SharedLab.siteForPastJobs();

  @Test
  void theEpilogsWorkerStoresASummaryAndTheCommandsShowIt() {
    String id = Long.toString(SharedLab.pastJobs(1, 8, 4).getFirst().id());
    Map<String, String> fromSlurm =
        Map.of("SLURM_JOB_ID", id, "SLURM_CLUSTER_NAME", SharedLab.lab().cluster());

    limited("jobstats-epilog", fromSlurm);

    assertThat(SharedLab.awaitComment(Long.parseLong(id))).startsWith("JS1:H4sI");
    assertThat(limited("jobstats", Map.of(), id)).contains("GPU utilization");
    assertThat(limited("jobstats", Map.of(), "-j", "-f", id)).contains("gpu_utilization");
    assertThat(limited("jobstats", Map.of(), "list", "-a")).contains(id);
    assertThat(limited("jobstats", Map.of(), "usage", "-a", "-j")).contains("core_hours");
  }

  private String limited(String program, Map<String, String> environment, String... arguments) {
    List<String> command = new ArrayList<>(TWO_GIGABYTES);
    command.add(site.bin(program).toString());
    command.addAll(List.of(arguments));
    return SharedLab.lab().run(command, environment, "").checked();
  }
}

package jobstats.node.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.Exposition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuCountersTest {
  @TempDir Path sys;
  private final GpuCounters counters = new GpuCounters();

  private void count(Gpu gpu, NewFaults faults, long nowMillis, String id) {
    LiveJob job = new LiveJob(id, 0, id, "", "/job_" + id, LiveJob.Steps.LASTING);
    // The card cannot be read, as after XID 79.
    GpuReading lost = new GpuReading(Double.NaN, Double.NaN, Double.NaN, 0, 0, 0, faults);
    GpuClaims claims =
        new GpuClaims(Map.of(gpu, List.of(new Holder(id, "", Optional.of(job)))), Set.of(), true);
    counters.count(Map.of(gpu, lost), claims, List.of(job), nowMillis);
  }

  private Gpu card() throws IOException {
    Files.writeString(
        Files.createDirectories(sys.resolve("class/drm/card0/device")).resolve("uevent"),
        "DRIVER=amdgpu\n");
    return AmdGpu.all(sys).getFirst();
  }

  private Stream<String> served() throws IOException {
    Exposition out = new Exposition(EnumSet.allOf(Exposition.Part.class));
    counters.write(out);
    StringWriter text = new StringWriter();
    out.writeTo(text);
    return text.toString().replace("\"", "").lines();
  }

  @Test
  void thePauseBetweenTwoStepsIsIdleTimeAndOneWithoutAnOwnerIsNot() throws IOException {
    Gpu gpu = card();
    LiveJob job = new LiveJob("7", 0, "7", "", "/job_7", LiveJob.Steps.PASSING);
    Map<Gpu, GpuReading> busy = Map.of(gpu, new GpuReading(1, 1, 1, 1, 1, 1, NewFaults.NONE));
    GpuClaims own =
        new GpuClaims(Map.of(gpu, List.of(new Holder("7", "", Optional.of(job)))), Set.of(), true);
    // For each second: owned, absent, or there without the GPU.
    String seconds = "ooo......ooo--ooo";
    for (int second = 0; second < seconds.length(); second++) {
      char state = seconds.charAt(second);
      counters.count(
          busy,
          state == 'o' ? own : GpuClaims.NONE,
          state == '.' ? List.of() : List.of(job),
          1000L * second);
    }

    assertThat(served().filter(line -> line.matches("jobstats_job_(gpu_busy|watched|ended).*")))
        .containsExactlyInAnyOrder(
            "jobstats_job_watched_seconds{jobid=7,since=0,gpu=0,} 11.0",
            "jobstats_job_gpu_busy_seconds{jobid=7,since=0,gpu=0,} 4.0",
            "jobstats_job_ended{jobid=7,since=0,gpu=0,} 1.0",
            "jobstats_job_watched_seconds{jobid=7,since=14000,gpu=0,} 2.0",
            "jobstats_job_gpu_busy_seconds{jobid=7,since=14000,gpu=0,} 2.0",
            "jobstats_job_ended{jobid=7,since=14000,gpu=0,} 0.0");
  }

  @Test
  void aFaultGoesToTheJobThatItEndedAndNotToTheNext() throws IOException {
    Gpu gpu = card();
    count(gpu, new NewFaults(List.of(43), 5, 5), 1000, "7");
    count(gpu, new NewFaults(List.of(48, 48), 2, 0), 2000, "7");
    count(gpu, new NewFaults(List.of(79), 1, 1), 3000, "8");
    assertThat(served().filter(line -> line.startsWith("jobstats_job_gpu")))
        .containsExactlyInAnyOrder(
            "jobstats_job_gpu_xid_events{jobid=7,since=1000,gpu=0,xid=48,} 2.0",
            "jobstats_job_gpu_xid_events{jobid=7,since=1000,gpu=0,xid=79,} 1.0",
            "jobstats_job_gpu_ecc_errors{jobid=7,since=1000,gpu=0,} 3.0",
            "jobstats_job_gpu_remapped_rows{jobid=7,since=1000,gpu=0,} 1.0");
  }
}

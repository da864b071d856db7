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
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.Exposition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuCountersTest {
  @TempDir Path sys;
  private final GpuCounters counters = new GpuCounters();

  private void count(Gpu gpu, NewFaults faults, long nowMillis, String id) {
    LiveJob job = new LiveJob(id, 0, id, "", "/job_" + id, true);
    // The card cannot be read, as after XID 79.
    GpuReading lost = new GpuReading(Double.NaN, Double.NaN, Double.NaN, 0, 0, 0, faults);
    GpuClaims claims =
        new GpuClaims(Map.of(gpu, List.of(new Holder(id, "", Optional.of(job)))), Set.of(), true);
    counters.count(Map.of(gpu, lost), claims, List.of(job), nowMillis);
  }

  @Test
  void aFaultGoesToTheJobThatItEndedAndNotToTheNext() throws IOException {
    Files.writeString(
        Files.createDirectories(sys.resolve("class/drm/card0/device")).resolve("uevent"),
        "DRIVER=amdgpu\n");
    Gpu gpu = AmdGpu.all(sys).getFirst();
    count(gpu, new NewFaults(List.of(43), 5, 5), 1000, "7");
    count(gpu, new NewFaults(List.of(48, 48), 2, 0), 2000, "7");
    count(gpu, new NewFaults(List.of(79), 1, 1), 3000, "8");
    Exposition out = new Exposition(EnumSet.allOf(Exposition.Part.class));
    counters.write(out);
    StringWriter text = new StringWriter();
    out.writeTo(text);
    assertThat(
            text.toString()
                .replace("\"", "")
                .lines()
                .filter(line -> line.startsWith("jobstats_job_gpu")))
        .containsExactlyInAnyOrder(
            "jobstats_job_gpu_xid_events{jobid=7,since=1000,gpu=0,xid=48,} 2.0",
            "jobstats_job_gpu_xid_events{jobid=7,since=1000,gpu=0,xid=79,} 1.0",
            "jobstats_job_gpu_ecc_errors{jobid=7,since=1000,gpu=0,} 3.0",
            "jobstats_job_gpu_remapped_rows{jobid=7,since=1000,gpu=0,} 1.0");
  }
}

package jobstats.cli.report;

import static jobstats.cli.report.Jobs.GB;
import static jobstats.cli.report.Jobs.START;
import static jobstats.cli.report.Jobs.details;
import static jobstats.cli.report.Jobs.measured;
import static jobstats.cli.report.Jobs.node;
import static jobstats.cli.report.Jobs.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import jobstats.core.job.Attempt;
import jobstats.core.job.Ending;
import jobstats.core.job.JobState;
import jobstats.core.job.JobStep;
import jobstats.core.job.SlurmCounts;
import jobstats.core.job.StepTally;
import jobstats.core.json.Json;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Channel;
import jobstats.core.summary.GpuFaults;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Traffic;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.section.Section;
import jobstats.insight.section.Sections;
import org.junit.jupiter.api.Test;

class SectionTextTest {
  private static final ReportStyle DETAILED =
      new ReportStyle(false, true, false, false, true, false, false, ZoneOffset.UTC);

  @Test
  void aHealthyJobShowsItsSectionsOnlyOnRequest() {
    Activity activity =
        new Activity(
            Map.of("solver", 7.8),
            OptionalDouble.of(8),
            Map.of(Channel.INFINIBAND, new Traffic(900 * GB, 900 * GB, 0)),
            OptionalDouble.of(1));
    Assessment job =
        measured(withSteps(details(), 2, _ -> false), summary(node(7.8, 25), activity));
    assertThat(report(job)).isEqualTo(report(measured(details(), node(7.8, 25))));
    assertThat(report(job, DETAILED))
        .containsSubsequence("Steps", "What Ran", "solver", "I/O", "InfiniBand");
  }

  @Test
  void thousandsOfStepsAreFoldedWithTheFailedFirst() throws IOException {
    GoldenReportTest.check(
        "steps", report(measured(withSteps(details(), 3000, i -> i % 2000 == 777), node(7.8, 25))));
  }

  @Test
  void aJobWithEverySection() throws IOException {
    GoldenReportTest.check("sections", report(troubled()));
  }

  @Test
  void programsGetNumbers() {
    Map<String, Json> json =
        Sections.of(Jobs.diagnosis(troubled()), false).stream()
            .collect(Collectors.toMap(Section::name, Section::json));
    Function<String, Json> first =
        name -> Objects.requireNonNull(json.get(name)).at("rows").elements().getFirst();
    assertThat(first.apply("steps").at("read_bytes").number()).hasValue(2e6);
    assertThat(first.apply("programs").at("cpu_seconds").number()).hasValue(7200);
    assertThat(first.apply("io").at("written_bytes").number()).hasValue(3e6);
    assertThat(first.apply("other_memory").at("huge_page_bytes").number()).hasValue(8 * GB);
    assertThat(first.apply("gpu_faults").at("xids").elements())
        .containsExactly(Json.of(45), Json.of(79));
    assertThat(first.apply("gpu_detail").at("metrics").at("Power").number()).hasValue(312_000);
  }

  private static Assessment troubled() {
    Map<String, Double> metrics =
        Map.of(
            "SM",
            0.2,
            "OCC",
            0.1,
            "FP16 Max",
            0.4,
            "FP32 Avg",
            0.03,
            "PCIe Recv",
            2e9,
            "NVLink Sent",
            4e10,
            "Power",
            312_000.0,
            "Temp",
            61.0);
    NodeUsage plain = node(2.1, 20, 22, 21);
    Map<String, GpuUsage> gpus = new TreeMap<>(plain.gpus());
    gpus.replaceAll(
        (number, gpu) ->
            new GpuUsage(
                gpu.totalMemory(),
                gpu.usedMemory(),
                gpu.utilization(),
                OptionalLong.empty(),
                number.equals("1") ? new GpuFaults(List.of(45, 79), 0, 1) : GpuFaults.NONE,
                metrics));
    Map<String, Double> programs = new LinkedHashMap<>();
    programs.put("python", 2.0);
    programs.put("\u001b[2Jtar", 0.1);
    return measured(
        withSteps(
            details(
                "STATE", "FAILED", "EXIT_CODE", "1:0", "TRES", "cpu=8,mem=32G,node=1,gres/gpu=2"),
            2,
            i -> i == 0),
        summary(
            new NodeUsage(
                plain.totalMemory(),
                plain.usedMemory(),
                plain.cpuSeconds(),
                plain.cpus(),
                gpus,
                new OtherMemory(28 * GB, 8 * GB, 0)),
            new Activity(
                programs,
                OptionalDouble.of(2.2),
                Map.of(
                    Channel.NFS,
                    new Traffic(40 * GB, GB, 5e6),
                    Channel.ETHERNET,
                    new Traffic(42 * GB, 2 * GB, 0)),
                OptionalDouble.of(0.8))));
  }

  private static Summary summary(NodeUsage node, Activity activity) {
    return new Summary(
        Map.of("n1", node),
        3600,
        0,
        node.gpus().size(),
        Seen.ALL,
        Map.of(),
        IdleEnd.NONE,
        activity);
  }

  private static Attempt withSteps(Attempt job, int count, IntPredicate crashes) {
    StepTally tally = new StepTally(job.state(), job.job().end(), true);
    SlurmCounts each = new SlurmCounts(8, 1.5 * GB, 0, 0, 2e6, 1e6);
    tally.add(
        new JobStep(
            "batch",
            "batch",
            START,
            START + 3600,
            3600,
            job.state(),
            job.details().ending(),
            each));
    for (int i = 0; i < count; i++) {
      boolean crashed = crashes.test(i);
      tally.add(
          new JobStep(
              "" + i,
              "relax\tthe-whole-structure",
              START + i,
              START + i + 1,
              1,
              crashed ? JobState.CANCELLED : JobState.COMPLETED,
              Ending.ofStatus(crashed ? 11 : 0, OptionalLong.empty(), "", ""),
              each));
    }
    return new Attempt(job.job(), job.details(), job.rows(), tally.counts(job.job().allocation()));
  }
}

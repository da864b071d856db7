package jobstats.cli.report;

import static jobstats.cli.report.Jobs.details;
import static jobstats.cli.report.Jobs.measured;
import static jobstats.cli.report.Jobs.node;
import static jobstats.cli.report.Jobs.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;
import jobstats.core.summary.NodeUsage;
import jobstats.insight.carbon.Intensity;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.energy.JobEnergy;
import jobstats.insight.energy.Part;
import jobstats.insight.usage.Timeline;
import org.junit.jupiter.api.Test;

/** Whole reports against files. {@code -Dgolden.refresh=true} writes the files anew. */
class GoldenReportTest {
  private static final Path FILES =
      Path.of(System.getProperty("project.root"), "agent/cli/src/test/resources/golden");

  @Test
  void anEfficientJob() throws IOException {
    check("efficient", report(measured(details(), node(7.8, 25))));
  }

  @Test
  void aSerialProgramThatAsksForTooMuch() throws IOException {
    check("serial", report(measured(details("TIME_LIMIT", "1440"), node(0.99, 9.5))));
  }

  @Test
  void anUnusedGpu() throws IOException {
    Subject subject =
        measured(
            details(
                "TRES", "cpu=16,mem=64G,node=2,gres/gpu=4,gres/gpu:a100=4", "NODE_LIST", "n[1-2]"),
            node(3, 28, 91.5, 0),
            node(2.5, 27, 88, 0));
    check("gpu", report(subject));
    check(
        "gpu-colour",
        report(subject, new Look(true, true, false, ZoneOffset.UTC)).replace("\u001b", "\\e"));
  }

  @Test
  void hundredsOfNodes() throws IOException {
    Subject subject =
        measured(
            details("TRES", "cpu=2400,mem=9600G,node=300", "NODE_LIST", "n[1-300]"),
            IntStream.range(0, 300)
                .mapToObj(i -> node(i % 150 == 17 ? 0 : 7 + i / 300.0, 20 + i / 30.0))
                .toArray(NodeUsage[]::new));
    check("wide", report(subject));
    assertThat(
            report(subject, new Look(false, true, true, ZoneOffset.UTC))
                .lines()
                .filter(line -> line.matches(" {4}n\\d+ .*")))
        .hasSize(600);
  }

  @Test
  void aNodeWithoutData() throws IOException {
    check(
        "incomplete",
        report(
            measured(
                details(
                    "TRES",
                    "cpu=64,mem=64G,node=2",
                    "NODE_LIST",
                    "n[1-2]",
                    "STATE",
                    "OUT_OF_MEMORY"),
                node(2, 31))));
  }

  @Test
  void aShortJob() throws IOException {
    check(
        "short",
        report(
            Subject.unmeasured(
                details(
                    "END", "" + (Jobs.START + 40), "CPU_TIME", "04:00.500", "MAX_RSS", "2097152K"),
                "It was too short to be sampled.")));
  }

  @Test
  void anArray() throws IOException {
    List<Subject> tasks =
        List.of(
            measured(details("JOB_ID", "4711_1"), node(7.5, 4)),
            measured(details("JOB_ID", "4711_2"), node(7.7, 11)),
            measured(
                details("JOB_ID", "4711_3", "STATE", "TIMEOUT", "TIME_LIMIT", "60"), node(7.9, 6)),
            Subject.unmeasured(
                details(
                    "JOB_ID",
                    "4711_4",
                    "STATE",
                    "FAILED",
                    "END",
                    "" + (Jobs.START + 5),
                    "CPU_TIME",
                    "00:04.000"),
                "It was too short to be sampled."));
    check(
        "array",
        Jobs.layout(Jobs.PLAIN).array(new JobId("4711"), tasks, List.of("4711_[5-9%2]"), _ -> {}));
  }

  @Test
  void tenBusyMinutesInAnIdleDay() throws IOException {
    Job job = details("END", "" + (Jobs.START + 86_400)).job();
    Timeline timeline = new Timeline(job, Duration.ofSeconds(30), List.of("cgroup"), Meter.WIDE);
    Samples.Builder cpu = new Samples.Builder(1);
    Samples.Builder memory = new Samples.Builder(1);
    for (int second = 0; second <= 86_400; second += 30) {
      if (second < 60_000 || second > 66_000) {
        cpu.add((Jobs.START + second) * 1000, 8 * Math.min(second, 600));
        memory.add((Jobs.START + second) * 1000, (second == 30_000 ? 32 : 4) * Jobs.GB);
      }
    }
    timeline.add(new Track(job, "cgroup", "n1", "", "", Quantity.CPU_SECONDS, cpu.take()));
    timeline.add(new Track(job, "cgroup", "n1", "", "", Quantity.MEMORY_USED, memory.take()));
    Page page = new Page(Jobs.PLAIN);
    TimelineSection.write(page, job, timeline);
    check("timeline", page.toString());
  }

  @Test
  void energyWhereThereIsSome() throws IOException {
    Job job = details("TRES", "cpu=8,gres/gpu=1").job();
    EnergyBill known =
        new EnergyBill(
            job,
            new JobEnergy(
                Optional.of(new Part(360_000, false)),
                Optional.empty(),
                Optional.of(new Part(1_080_000, true)),
                1.25,
                Map.of()),
            Optional.of(new Intensity(200, Map.of())));
    EnergyBill unknown =
        new EnergyBill(
            job,
            new JobEnergy(Optional.empty(), Optional.empty(), Optional.empty(), 1, Map.of()),
            Optional.empty());
    Page page = new Page(Jobs.PLAIN);
    EnergySection.write(page, List.of(unknown));
    assertThat(page.toString()).isEmpty();

    EnergySection.write(page, List.of(known));
    EnergySection.write(page, List.of(known, known, unknown));
    check("energy", page.toString());
  }

  private static void check(String name, String report) throws IOException {
    Path file = FILES.resolve(name + ".txt");
    if (Boolean.getBoolean("golden.refresh")) {
      Files.createDirectories(FILES);
      Files.writeString(file, report);
    }
    assertThat(report).isEqualTo(Files.readString(file));
    assertThat(report.replaceAll("\\\\e\\[[\\d;]+m", "").lines())
        .allMatch(line -> line.length() <= Page.WIDTH);
  }
}

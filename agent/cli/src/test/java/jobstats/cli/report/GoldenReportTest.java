package jobstats.cli.report;

import static jobstats.cli.report.Jobs.details;
import static jobstats.cli.report.Jobs.measured;
import static jobstats.cli.report.Jobs.node;
import static jobstats.cli.report.Jobs.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.job.Basis;
import jobstats.energy.job.EnergyBill;
import jobstats.energy.job.JobEnergy;
import jobstats.energy.job.JointBill;
import jobstats.energy.job.Part;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.Severity;
import jobstats.insight.notes.Note;
import jobstats.insight.timeline.Resource;
import jobstats.insight.timeline.Timeline;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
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
    Assessment subject =
        measured(
            details(
                "TRES", "cpu=16,mem=64G,node=2,gres/gpu=4,gres/gpu:a100=4", "NODE_LIST", "n[1-2]"),
            node(3, 28, 91.5, 0),
            node(2.5, 27, 88, 0));
    check("gpu", report(subject));
    check("gpu-colour", report(subject, Jobs.style(true, false)).replace("\u001b", "\\e"));
  }

  @Test
  void hundredsOfNodes() throws IOException {
    Assessment subject =
        measured(
            details("TRES", "cpu=2400,mem=9600G,node=300", "NODE_LIST", "n[1-300]"),
            IntStream.range(0, 300)
                .mapToObj(i -> node(i % 150 == 17 ? 0 : 7 + i / 300.0, 20 + i / 30.0))
                .toArray(NodeUsage[]::new));
    check("wide", report(subject));
    assertThat(
            report(subject, Jobs.style(false, true))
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
            Jobs.tooShort(
                details(
                    "END",
                    "" + (Jobs.START + 40),
                    "CPU_TIME",
                    "04:00.500",
                    "MAX_RSS",
                    "2097152K"))));
  }

  @Test
  void anArray() throws IOException {
    List<Assessment> tasks =
        List.of(
            measured(details("JOB_ID", "4711_1"), node(7.5, 4)),
            measured(details("JOB_ID", "4711_2"), node(7.7, 11)),
            measured(
                details("JOB_ID", "4711_3", "STATE", "TIMEOUT", "TIME_LIMIT", "60"), node(7.9, 6)),
            Jobs.tooShort(
                details(
                    "JOB_ID",
                    "4711_4",
                    "STATE",
                    "FAILED",
                    "END",
                    "" + (Jobs.START + 5),
                    "CPU_TIME",
                    "00:04.000")));
    ArrayReport report = Jobs.array(tasks);
    report.note(Jobs.record("JOB_ID", "4711_[5-9%2]", "STATE", "PENDING"));
    check("array", report.text(new Page(Jobs.PLAIN), (_, _) -> {}));
  }

  @Test
  void aLargeArray() throws IOException {
    ArrayReport report =
        Jobs.array(
            IntStream.range(0, 500)
                .mapToObj(
                    i ->
                        measured(
                            details(
                                "JOB_ID",
                                "4711_" + i,
                                "STATE",
                                i % 100 == 7 || i / 3 == 10 ? "FAILED" : "COMPLETED"),
                            node(i == 77 ? 0.5 : 7 + i / 500.0, i == 123 ? 31 : 20)))
                .toList());
    check("large-array", report.text(new Page(Jobs.PLAIN), (_, _) -> {}));
    assertThat(report.text(new Page(Jobs.style(false, true)), (_, _) -> {}).lines())
        .filteredOn(line -> line.startsWith("  4711_"))
        .hasSize(500);
  }

  @Test
  void aLargeArrayShowsItsGravestNotesAndEveryLineToPaste() {
    Page page = new Page(Jobs.PLAIN);
    NotesSection.writeGravest(
        page,
        IntStream.rangeClosed(1, 9)
            .mapToObj(
                i ->
                    new Note(
                        "rule" + i,
                        Severity.INFO,
                        "note " + i,
                        i == 8 ? List.of("#SBATCH --time=5") : List.of(),
                        Optional.empty()))
            .toList());
    assertThat(page.toString().lines().map(String::strip).filter(line -> !line.isEmpty()))
        .endsWith(
            "* note 4",
            "* note 5",
            "* note 8",
            "#SBATCH --time=5",
            "These notes matter most; --all-tasks shows all 9.");
  }

  @Property(seed = "13", tries = 300)
  void aListOfTasksNamesJustThose(@ForAll @Size(min = 1) Set<@IntRange(max = 60) Integer> tasks) {
    long[] indexes = tasks.stream().mapToLong(index -> index).sorted().toArray();
    assertThat(
            Stream.of(ArrayReport.ranges(indexes).split(",", -1))
                .flatMapToLong(
                    range -> {
                      long[] n =
                          Stream.of(range.split("[-:]", -1)).mapToLong(Long::parseLong).toArray();
                      return LongStream.iterate(
                          n[0],
                          i -> i <= n[Math.min(1, n.length - 1)],
                          i -> i + (n.length == 3 ? n[2] : 1));
                    })
                .toArray())
        .isEqualTo(indexes);
  }

  @Test
  void aSuspendedJobThatWasRequeued() throws IOException {
    Summary summary = new Summary(Map.of("n1", node(3.9, 25)), 3600, 1800, 0, Seen.ALL);
    check(
        "requeued",
        report(
            measured(details("SUSPENDED", "00:30:00", "TIME_LIMIT", "40"), summary),
            measured(
                details(
                    "STATE",
                    "NODE_FAIL",
                    "START",
                    "" + (Jobs.START - 4000),
                    "END",
                    "" + (Jobs.START - 400)),
                node(6, 20))));
  }

  @Test
  void tenBusyMinutesInAnIdleDay() throws IOException {
    Job job = details("END", "" + (Jobs.START + 86_400)).job();

    Samples.Builder cpu = new Samples.Builder(1);
    Samples.Builder memory = new Samples.Builder(1);
    for (int second = 0; second <= 86_400; second += 30) {
      if (second < 60_000 || second > 66_000) {
        cpu.add((Jobs.START + second) * 1000, 8 * Math.min(second, 600));
        memory.add((Jobs.START + second) * 1000, (second == 30_000 ? 32 : 4) * Jobs.GB);
      }
    }
    List<Series> answer =
        List.of(
            new Series(
                "cgroup_cpu_total_seconds", Map.of("jobid", "4711", "instance", "n1"), cpu.take()),
            new Series(
                "cgroup_memory_rss_bytes",
                Map.of("jobid", "4711", "instance", "n1"),
                memory.take()));
    Metrics server =
        new Metrics() {
          @Override
          public PrometheusConfig config() {
            return Config.of(Optional.empty(), YamlFile.parse("", "c")).prometheus();
          }

          @Override
          public List<Series> query(String expression, long time) {
            return answer;
          }
        };
    Timeline timeline = Timeline.fetch(server, job, Meter.WIDE, Resource.values());
    Page page = new Page(Jobs.PLAIN);
    TimelineSection.write(page, job, timeline);
    check("timeline", page.toString());
  }

  @Test
  void energyWhereThereIsSome() throws IOException {
    Job job = details("TRES", "cpu=8,gres/gpu=1").job();
    JobEnergy energy =
        new JobEnergy(
            new TreeMap<>(
                Map.of(
                    "cpu",
                    new Part(360_000, Basis.ESTIMATED),
                    "gpu",
                    new Part(1_080_000, Basis.MEASURED))),
            1.25,
            Map.of(),
            List.of());
    EnergyBill known = EnergyBill.of(job, energy, Optional.of(new Intensity(200, Map.of())));
    Page page = new Page(Jobs.PLAIN);
    JobReport.energy(page, EnergyBill.UNKNOWN);
    assertThat(page.toString()).isEmpty();
    JobReport.energy(page, known);
    JobReport.energy(page, JointBill.ofRows(List.of(known, known, EnergyBill.UNKNOWN)));
    check("energy", page.toString());
  }

  static void check(String name, String report) throws IOException {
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

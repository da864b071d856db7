package jobstats.cli.report;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import jobstats.core.accounting.JobRecord;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.js1.SummaryJson;
import jobstats.core.slurm.SacctLines;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.advice.Adviser;
import jobstats.insight.advice.Cluster;
import jobstats.insight.advice.History;
import jobstats.insight.advice.RunHistorySource;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.IdleRule;
import jobstats.insight.diagnosis.Rules;
import jobstats.insight.notes.Notes;
import jobstats.insight.script.Request;
import jobstats.insight.workload.Workloads;

/** Jobs to report on, made from sacct's own forms. */
final class Jobs {
  static final long START = 1_772_582_160;
  static final double GB = 1 << 30;
  private static final Diagnoses DIAGNOSES =
      new Diagnoses(
          Rules.builtIn(),
          Workloads.BUILT_IN,
          _ -> IdleRule.DEFAULT,
          Duration.ofSeconds(30),
          _ -> Optional.empty());
  static final ReportStyle PLAIN = style(false, false);

  private Jobs() {}

  /**
   * An hour on one node with 8 cores and 32 GB, but for {@code changes}: fields and their texts, in
   * turn.
   */
  static Attempt details(String... changes) {
    return record(changes).attempts().getFirst();
  }

  static JobRecord record(String... changes) {
    Map<String, String> fields = new HashMap<>();
    List<String> usual =
        List.of(
            "JOB_ID",
            "4711",
            "RAW_ID",
            "4711",
            "CLUSTER",
            "lab",
            "USER",
            "user1",
            "ACCOUNT",
            "physics",
            "NAME",
            "relax",
            "STATE",
            "COMPLETED",
            "PARTITION",
            "main",
            "QOS",
            "normal",
            "START",
            "" + START,
            "END",
            "" + (START + 3600),
            "NODES",
            "1",
            "NODE_LIST",
            "n1",
            "TRES",
            "cpu=8,mem=32G,node=1",
            "TIME_LIMIT",
            "90");
    for (List<String> pairs : List.of(usual, List.of(changes))) {
      for (int i = 0; i < pairs.size(); i += 2) {
        fields.put(pairs.get(i), pairs.get(i + 1));
      }
    }
    String[] label = fields.get("JOB_ID").split("_", -1);
    if (label.length > 1 && label[1].matches("\\d+")) {
      fields.put("RAW_ID", "5" + label[1]);
    }
    return SacctLines.job(fields, Instant.ofEpochSecond(START + 3600));
  }

  /** A node of 8 cores and 32 GB over an hour, with a GPU for each of {@code gpuLoads}. */
  static NodeUsage node(double busyCores, double gigabytes, double... gpuLoads) {
    Map<String, GpuUsage> gpus = new TreeMap<>();
    for (double load : gpuLoads) {
      gpus.put(
          "" + gpus.size(),
          new GpuUsage(
              OptionalDouble.of(80 * GB),
              OptionalDouble.of(load * 0.6 * GB),
              OptionalDouble.of(load)));
    }
    return new NodeUsage(
        OptionalDouble.of(32 * GB),
        OptionalDouble.of(gigabytes * GB),
        OptionalDouble.of(busyCores * 3600),
        OptionalDouble.of(8),
        gpus);
  }

  static Assessment measured(Attempt attempt, NodeUsage... nodes) {
    Map<String, NodeUsage> byName = new HashMap<>();
    for (NodeUsage node : nodes) {
      byName.put("n" + (byName.size() + 1), node);
    }
    return measured(
        attempt, new Summary(byName, 3600, 0, attempt.job().allocation().gpus(), Seen.ALL));
  }

  static Assessment measured(Attempt attempt, Summary summary) {
    return assessed(
        attempt, new SummaryLookup.Found(SummaryJson.write(summary), summary, Optional.empty()));
  }

  static Assessment tooShort(Attempt attempt) {
    return assessed(attempt, new SummaryLookup.Missing(SummaryLookup.Cause.TOO_SHORT, ""));
  }

  static ReportStyle style(boolean colour, boolean everyRow) {
    return new ReportStyle(colour, true, everyRow, everyRow, false, false, false, ZoneOffset.UTC);
  }

  static Diagnosis diagnosis(Assessment job) {
    return DIAGNOSES.of(job);
  }

  static String report(Assessment job, Assessment... earlier) {
    return report(job, PLAIN, earlier);
  }

  static String report(Assessment job, ReportStyle style, Assessment... earlier) {
    return JobReport.text(
        new Page(style),
        DIAGNOSES.of(job),
        List.of(earlier),
        Optional.empty(),
        Notes.of(DIAGNOSES.of(job), adviser()),
        Optional.empty(),
        _ -> {},
        _ -> {});
  }

  static ArrayReport array(List<Assessment> tasks) {
    ArrayReport report = new ArrayReport(new JobId("4711"), adviser());
    tasks.forEach(task -> report.add(DIAGNOSES.of(task)));
    return report;
  }

  private static Adviser adviser() {
    RunHistorySource alone =
        new RunHistorySource() {
          @Override
          public History history(Attempt attempt) {
            return new History(List.of(), 0);
          }

          @Override
          public Request request(Attempt attempt) {
            return Request.UNKNOWN;
          }
        };
    Cluster silent = new Cluster(_ -> "", Optional.empty(), () -> Inventory.parse(""));
    return new Adviser(alone, silent, GpuCatalogue::builtIn);
  }

  private static Assessment assessed(Attempt attempt, SummaryLookup lookup) {
    return Assessment.of(
        attempt, Map.of(attempt.job(), lookup), attempt.counts(), EnergyBill.UNKNOWN, true);
  }
}

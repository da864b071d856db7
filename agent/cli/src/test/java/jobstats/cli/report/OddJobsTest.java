package jobstats.cli.report;

import static jobstats.cli.report.Jobs.details;
import static jobstats.cli.report.Jobs.measured;
import static jobstats.cli.report.Jobs.node;
import static jobstats.cli.report.Jobs.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.job.Attempt;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.insight.assessment.Assessment;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever Slurm or another writer left gives a report. */
class OddJobsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          REQUESTED_MEMORY; 64G;              CPU Memory: 64GB (16GB per CPU-core)
          REQUESTED_MEMORY; 1.50G;            CPU Memory: 1.5GB (384MB per CPU-core)
          REQUESTED_MEMORY; 16000M;           CPU Memory: 15.6GB (3.9GB per CPU-core)
          REQUESTED_MEMORY; 0;                CPU Memory: unknown
          REQUESTED_MEMORY; 0?;               CPU Memory: unknown
          REQUESTED_MEMORY; '';               CPU Memory: unknown
          TIME_LIMIT;       2880;             Time Limit: 2-00:00:00
          TIME_LIMIT;       UNLIMITED;        Time Limit: none of its own
          TIME_LIMIT;       Partition_Limit;  Time Limit: none of its own
          TIME_LIMIT;       '';               Time Limit: none of its own
          END;              Unknown;          Run Time: 01:00:00 (in progress)
          END;              None;             Run Time: 01:00:00 (in progress)
          END;              1772582160;       Run Time: 00:00:00
          STATE;            CANCELLED by 349; State: CANCELLED
          STATE;            REQUEUED;         State: REQUEUED
          STATE;            RESIZING;         State: RESIZING
          STATE;            PREEMPTED;        State: PREEMPTED
          STATE;            NODE_FAIL;        State: NODE_FAIL
          JOB_ID;           7_3;              Job ID: 7_3
          JOB_ID;           7+1;              Job ID: 7+1
          TRES;             gres/gpu=1,gres/gpu:a100=1; GPUs: 1 (a100)
          TRES;             gres/gpu:a100=2;  GPUs: 2 (a100)
          TRES;             gres/gpu:1g.35gb=1; GPUs: 1 (1g.35gb)
          TRES;             gres/shard=40;    GPUs: shared
          TRES;             gres/mps=100;     GPUs: shared
          TRES;             gres/gpu=1,gres/gpumem=8G,gres/gpuutil=90; GPUs: 1
          TRES;             '';               CPU Cores: unknown
          NODE_LIST;        n[01-04,07],g1;   Nodes: 2
          """)
  void everyFormOfSacct(String field, String text, String line) {
    Attempt details =
        details("TRES", "cpu=4,node=2", "CPU_TIME", "1-00:00:01", "MAX_RSS", "1024", field, text);
    for (Assessment subject : List.of(measured(details, node(1, 1)), Jobs.tooShort(details))) {
      assertThat(sound(report(subject)).lines().map(String::strip)).contains(line);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          {"nodes":{"n1":{"total_time":5,"cpus":2}},"total_time":0,"gpus":0};            CPU utilization;  unknown
          {"nodes":{"n1":{"gpu_utilization":{"2":0}}},"total_time":256,"gpus":1};        CPU utilization;  unknown
          {"nodes":{"n1":{"gpu_utilization":{"2":0}}},"total_time":256,"gpus":1};        GPU utilization;  0%
          {"nodes":{"n1":{"gpu_used_memory":{"3":1},"gpu_total_memory":{"3":4}}}};       GPU utilization;  unknown
          {"nodes":{"n1":{"total_memory":0,"used_memory":5}},"gpus":false};              CPU memory usage; unknown
          {"nodes":{"n1":{"total_memory":100,"used_memory":185}},"total_time":9};        CPU memory usage; 185%
          {"nodes":{"n1":{"total_memory":1,"used_memory":4e18}},"total_time":9};         CPU memory usage; >9999%
          {"nodes":{"n1":null},"total_time":9};                                          CPU utilization;  unknown
          {"nodes":{},"total_time":9};                                                   CPU utilization;  unknown
          """)
  void oddSummaries(String json, String label, String figure) {
    Summary summary = SummaryJson.read((Json.Obj) JsonReader.read(json, "the test"));

    assertThat(sound(report(measured(details(), summary))))
        .containsPattern(label + " +\\[[| ]*" + figure + "]\n");
  }

  @Test
  void aLongNodeNameKeepsItsGpusNumber() {
    Summary summary =
        new Summary(
            Map.of("g002.cluster.computing.example.org", node(1, 1, 50)), 3600, 0, 1, Seen.ALL);

    assertThat(sound(report(measured(details(), summary)))).contains("    g002 (GPU 0)  [");
  }

  @Test
  void aNameStaysText() {
    assertThat(report(measured(details("NAME", "=1+1\u001b[2J<b>\n  State: FORGED"), node(1, 1))))
        .contains("Job Name: =1+1\\x1b[2J<b>\\n  State: FORGED\n")
        .doesNotContain("\u001b");
  }

  @Test
  void aScriptStaysTextAndKeepsItsTabs() {
    Page page = new Page(Jobs.PLAIN);
    JobReport.script(page, Optional.of("#!/bin/sh\n\techo \u001b[2J\n"));

    assertThat(page.toString()).endsWith("=\n#!/bin/sh\n\techo \\x1b[2J\n");
  }

  @Property(seed = "5", tries = 100)
  void anyTextsFitThePage(@ForAll String name) {
    sound(report(measured(details("NAME", name, "ACCOUNT", name), node(1, 1))));
  }

  private static String sound(String report) {
    assertThat(report)
        .contains("Slurm Job Statistics", "Overall Utilization", "Detailed Utilization", "Notes")
        .doesNotContain("NaN", "Infinity");
    assertThat(report.lines())
        .allMatch(
            line ->
                line.codePointCount(0, line.length()) <= Page.WIDTH
                    && line.chars().noneMatch(Character::isISOControl));
    return report;
  }
}

package jobstats.insight.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobState;
import jobstats.insight.advice.MadeCluster;
import jobstats.insight.advice.MadeRun;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.notes.ArrayNotes;
import jobstats.insight.notes.Note;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          COMPLETED;     7.0;     ;        ''
          COMPLETED;     6.4;     ;        ''
          COMPLETED;     6.3;     ;        low_cpu
          COMPLETED;     5.2;     ;        low_cpu
          COMPLETED;     5.1;     ;        very_low_cpu
          COMPLETED;     1.0;     ;        serial_program
          COMPLETED;     0.001;   ;        very_low_cpu
          COMPLETED;     8 0;     ;        unused_node
          COMPLETED;     8 8;     ;        too_many_nodes
          COMPLETED;     3;       25;      ''
          COMPLETED;     3;       24;      low_gpu
          COMPLETED;     3;       15;      low_gpu
          COMPLETED;     3;       14;      very_low_gpu
          COMPLETED;     1;       50;      ''
          COMPLETED;     1;       49;      single_process_loader
          COMPLETED;     1;       14;      gpu_behind_one_thread
          COMPLETED;     1;       90 0;    unused_gpu
          COMPLETED;     1;       0 0;     no_gpu_used
          TIMEOUT;       8;       ;        timeout
          OUT_OF_MEMORY; 8;       ;        out_of_memory
          """)
  void theBuiltInLimits(JobState state, String busyCores, @Nullable String gpuLoads, String rule) {
    assertThat(
            new MadeCluster()
                .notes(job(state, busyCores, gpuLoads, 30, 4000, false)).stream()
                    .map(Note::rule)
                    .collect(Collectors.joining()))
        .isEqualTo(rule);
  }

  @Test
  void oneRunAloneGetsACautiousStep() {
    assertThat(new MadeCluster().notes(job(JobState.COMPLETED, "1", "90 0", 10, 86_400, false)))
        .flatMap(Note::paste)
        .containsExactly("#SBATCH --gres=gpu:1", "#SBATCH --mem=16G", "#SBATCH --time=14:25:00");
  }

  @Test
  void anArraysNoteCountsItsTasks() {
    assertThat(
            notesOfArray(
                DoubleStream.of(0.5, 10, 4, 28)
                    .mapToObj(
                        gigabytes -> job(JobState.COMPLETED, "8", null, gigabytes, 4000, false))
                    .toList()))
        .singleElement()
        .matches(note -> note.message().startsWith("3 of 4 tasks"));
  }

  @Test
  void incompleteDataAccusesNobody() {
    assertThat(new MadeCluster().notes(job(JobState.COMPLETED, "1", "0", 1, 86_400, true)))
        .isEmpty();
  }

  @Test
  void aSiteAddsChangesAndDisablesRules() {
    MadeCluster site =
        site(
            """
            notes:
              Too-Much-Time: {enabled: false}
              too_much_memory: {severity: critical, message: "Only {peak_memory}.", paste: []}
              dashboard:
                when:
                  any:
                    - {value: partition, operator: is, text: [gpu, main]}
                    - {value: gpu_utilization, operator: "<", number: 5}
                message: See {job_name}, at {gpu_utilization}.
                paste: "--load={gpu_utilization}"
                link: https://example.org/d?name={job_name}&from={start_ms}
              unknown_never_holds:
                when: {value: gpu_utilization, operator: is_not, number: 5}
                message: Never.
            """);

    assertThat(site.notes(job(JobState.COMPLETED, "8", null, 10, 86_400, false)))
        .containsExactly(
            new Note(
                "too_much_memory", Severity.CRITICAL, "Only 10GB.", List.of(), Optional.empty()),
            new Note(
                "dashboard",
                Severity.INFO,
                "See a&b {user} $1, at unknown.",
                List.of(),
                Optional.of(
                    "https://example.org/d?name=a%26b%20%7Buser%7D%20%241&from=1400000000")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          when: {value: core, operator: is, number: 1}      | Did you mean cores?
          when: {value: cores, operator: belov, number: 1}  | Did you mean below?
          when: {value: cores, operator: is, text: many}    | Use `number`.
          when: {value: cores, operator: is}                | number is missing
          when: {value: user, operator: below, text: a}     | Expected one of: is, is_not, starts_with
          when: {value: state, operator: is, text: TIMEOUTS} | Expected one of: PENDING
          when: cores > 1                                   | must be `all:` or `any:`
          when:                                             | must be `all:` or `any:`
          when: {all: []}                                   | has no tests
          when: {all: [], value: cores}                     | alone
          severity: fatal                                   | Expected one of: critical, warning, info
          message: Used {memory_usge}                       | Did you mean memory_usage?
          message: {cores}                                  | Put quotes
          paste: #SBATCH --mem=1G                           | Put quotes
          mesage: x                                         | Did you mean message?
          """)
  void aBrokenRuleIsNamedWithItsLine(String line, String hint) {
    assertThatThrownBy(() -> site("notes:\n  low_cpu:\n    " + line + "\n"))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("site.yaml:3: notes.low_cpu.")
        .hasMessageContaining(hint);
  }

  @Test
  void aMisspeltNameDisablesNothingInSilence() {
    assertThatThrownBy(() -> site("notes:\n  low_cpus: {enabled: false}\n"))
        .hasMessageContaining("site.yaml:2")
        .hasMessageContaining("Did you mean low_cpu?");
  }

  @Property(seed = "5", tries = 100)
  void anyMessageIsTakenOrRefused(
      @ForAll @net.jqwik.api.constraints.Chars({'{', '}', ' ', '$', '\\', 'q', 'o', 's'})
          String message) {
    try {
      assertThat(
              site("notes:\n  own:\n    message: 'x" + message + "'\n")
                  .notes(job(JobState.COMPLETED, "8", null, 30, 4000, false)))
          .singleElement()
          .matches(note -> note.message().startsWith("x"));
    } catch (Failure e) {
      assertThat(e).hasMessageStartingWith("site.yaml:3: notes.own.message");
    }
  }

  @Test
  void thePageNamesEveryValueAndItsExampleWorks() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("project.root"), "docs/notes.md"));

    assertThat(page)
        .contains(Arrays.stream(Value.values()).map(value -> "`" + value.key() + "`").toList());
    assertThatCode(() -> site(page.split("```(yaml)?", -1)[1])).doesNotThrowAnyException();
  }

  private static MadeCluster site(String yaml) {
    MadeCluster cluster = new MadeCluster();
    cluster.rules = Rules.of(Config.of(Optional.empty(), YamlFile.parse(yaml, "site.yaml")));
    return cluster;
  }

  /** An hour on nodes of 8 cores and 32 GB. */
  private static Assessment job(
      JobState state,
      String busyCores,
      @Nullable String gpuLoads,
      double gigabytes,
      long limit,
      boolean incomplete) {
    MadeRun run = new MadeRun();
    run.name = "a&b {user} $1";
    run.state = state;
    run.busy = numbers(busyCores);
    run.gpuLoads = gpuLoads == null ? new double[0] : numbers(gpuLoads);
    run.peak = gigabytes;
    run.limit = limit;
    run.incomplete = incomplete;
    return run.assessed();
  }

  private static double[] numbers(String words) {
    return Stream.of(words.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
  }

  private static List<Note> notesOfArray(List<Assessment> tasks) {
    MadeCluster cluster = new MadeCluster();
    ArrayNotes notes = new ArrayNotes(cluster.adviser());
    tasks.forEach(task -> notes.add(cluster.diagnosis(task)));
    return notes.notes();
  }
}

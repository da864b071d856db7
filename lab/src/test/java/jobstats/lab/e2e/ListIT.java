package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.comment;
import static jobstats.lab.e2e.SharedLab.lab;
import static jobstats.lab.e2e.SharedLab.pastJobs;
import static jobstats.lab.e2e.SharedLab.set;
import static jobstats.lab.e2e.SharedLab.siteForPastJobs;
import static jobstats.lab.e2e.SharedLab.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code jobstats list} on real accounting. Each test has a partition name of its own. */
@Execution(ExecutionMode.CONCURRENT)
class ListIT {
  private static final String NAME = "=1+1,\"<b>\u001b[2J\nx|y";

  @AutoClose private final Site site = siteForPastJobs();
  private final long first = pastJobs(3, 1, 0).getFirst().id();
  private final String partition = "list" + first;

  /** Jobs of 4 cores: 75% busy for two minutes, 25% for an hour, and one without a summary. */
  @BeforeEach
  void storeSummaries() {
    LongStream.range(first, first + 3).forEach(id -> set(id, "`partition`", partition));
    set(first, "admin_comment", summary(360, 120));
    set(first, "job_name", NAME);
    set(first + 1, "admin_comment", summary(3600, 3600));
    update(first + 1, "time_start = time_end - 3600");
  }

  @Test
  void jsonHasExactTextsAndNullForWhatIsUnknown() {
    List<Json> jobs = json("--sort", "wasted_core_hours");

    assertThat(ids(jobs)).containsExactly(first + 1, first, first + 2);
    assertThat(jobs.get(0).at("wasted_core_hours").number()).hasValue(3);
    assertThat(jobs.get(1).at("cpu_efficiency").number()).hasValue(75);
    assertThat(jobs.get(1).at("name").text()).hasValue(NAME);
    assertThat(jobs.get(2).members())
        .containsEntry("cpu_efficiency", Json.Word.NULL)
        .containsEntry("source", Json.of("none"));
    assertThat(ids(json("--sort", "cpu", "--reverse")))
        .containsExactly(first + 1, first, first + 2);
  }

  @Test
  void onlyTheTableHasTotalsAndANameStaysText() {
    List<String> table = list().checked().lines().toList();
    List<String> csv = list("--format", "csv").checked().lines().toList();

    assertThat(table).hasSize(5).anyMatch(line -> line.endsWith("<b>\\x1b[2J\\nx|y"));
    assertThat(table.getLast()).matches("Total +27% +10% +4\\.3 +3\\.0.*");
    assertThat(csv).hasSize(4).anyMatch(line -> line.endsWith(",\"'=1+1,\"\"<b>\\x1b[2J\\nx|y\""));
  }

  @Test
  void energyAndCarbonAreSummedOverJobsWithAndWithoutASummary() {
    site.set("energy.cpu_profiles", "[{name: ours, cores: 10, tdp: 100}]")
        .set("carbon.intensity", 200);
    set(
        first,
        "admin_comment",
        Comments.pack("{\"nodes\":{},\"total_time\":120,\"energy\":{\"cpu\":3600000}}"));
    List<Json> jobs = json("--sort", "energy_kwh");

    assertThat(jobs)
        .extracting(job -> job.at("energy_basis").text().orElseThrow())
        .containsExactly("measured", "estimated", "estimated");
    assertThat(jobs)
        .extracting(job -> job.at("energy_kwh").number().orElseThrow())
        .containsExactly(1.0, 0.04, 0.001333);
    assertThat(json("--by", "account").getFirst().at("emissions_g").number()).hasValue(208.267);
    assertThat(list().checked()).endsWith(" ~1.041  ~208.3\n");
  }

  /** Its sizes last an hour each, on 8, 4 and 2 cores. */
  @ParameterizedTest
  @CsvSource({"0,1,", "1,2,", "2,3,", "2,4,completed"})
  void aResizedJobCountsInFullWhicheverSizeLiesInThePeriod(int from, int until, String state) {
    MadeJob large = MadeJob.lasting(3600).holding(2, 4, 0).with("state", 0x2000);
    MadeJob middle = large.next(0, 3600).with("state", 0x2000);
    for (MadeJob size : List.of(large, middle, middle.next(0, 3600).holding(1, 2, 0))) {
      size.with("partition", partition).insert();
    }
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Suts" + (large.start + from * 3600L + 60),
                "-Euts" + (large.start + until * 3600L - 60)));
    Optional.ofNullable(state).ifPresent(one -> options.add("--state=" + one));

    assertThat(json(options.toArray(String[]::new)))
        .singleElement()
        .extracting(
            job -> job.at("core_hours").number().orElseThrow(),
            job -> job.at("wait_seconds").number().orElseThrow(),
            job -> job.at("state").text().orElseThrow())
        .containsExactly(14.0, 5.0, "COMPLETED");
  }

  @Test
  void groupsWeighJobsByTheirSize() {
    Json group = json("--by", "partition").getFirst();

    assertThat(group.at("partition").text()).hasValue(partition);
    assertThat(group.at("jobs").number()).hasValue(3);
    assertThat(group.at("measured_jobs").number()).hasValue(2);
    assertThat(group.at("cpu_efficiency").number()).hasValue(26.6);
  }

  @Test
  void showsTheCallersLastWeekUnlessAskedForMore() {
    lab()
        .sql(
            "UPDATE %s SET id_user = %s WHERE id_job BETWEEN %d AND %d"
                .formatted(
                    lab().jobTable(), lab().run("id", "-u").checked().strip(), first, first + 2));
    update(first + 1, "id_user = 54321");
    update(
        first + 2,
        "time_submit = time_submit - 700000, time_eligible = time_submit, time_start = time_submit,"
            + " time_end = time_start + 60");

    assertThat(
            ids(
                JsonReader.read(site.jobstats("list", "--format=json").checked(), "the list")
                    .elements()))
        .contains(first)
        .doesNotContain(first + 1, first + 2);
    assertThat(ids(json())).containsExactlyInAnyOrder(first, first + 1);
    assertThat(ids(json("-S", "now-2weeks", "-E", "now-1days"))).containsExactly(first + 2);
    assertThat(ids(json("-s", "completed"))).containsExactlyInAnyOrder(first, first + 1);
    assertThat(json("-s", "failed")).isEmpty();
  }

  @Test
  void runningMeansRunningNow() {
    update(first, "time_end = 0, state = 1");
    update(first + 2, "state = 5");

    assertThat(ids(json("-s", "running"))).containsExactly(first);
    assertThat(ids(json("-s", "R,failed"))).containsExactlyInAnyOrder(first, first + 2);
    update(first, "time_end = time_start + 120, state = 3");
  }

  @Test
  void aUserNarrowsEveryonesJobs() {
    update(first + 1, "id_user = 65534");

    assertThat(ids(json("-u", "nobody"))).containsExactly(first + 1);
  }

  @Test
  void aCorruptSummaryCostsOnlyItsOwnFigures() {
    set(first + 2, "admin_comment", "JS1:H4sIAAAA");

    assertThat(json("--sort", "job_id"))
        .extracting(job -> job.at("source").text().orElseThrow())
        .containsExactly("summary", "summary", "corrupt");
  }

  @Test
  void readsTheExternalDatabase() {
    String database = "list" + first;
    lab().sql("CREATE DATABASE " + database);
    site.set("external_database.option_file", lab().optionFile())
        .set("external_database.name", database);
    site.epilog(first + 2).checked();

    soon()
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(json("--sort", "job_id").getLast().at("source").text())
                    .hasValue("summary"));
    assertThat(comment(first + 2)).isEmpty();
  }

  @Test
  void stepsGiveSlurmsOwnCounts() {
    long id = lab().submit("timeout 2 sh -c 'while :; do :; done'; true");
    lab().awaitEnd(id);

    soon()
        .untilAsserted(
            () -> {
              List<Json> jobs =
                  JsonReader.read(
                          site.jobstats(
                                  "list", "--jobs", Long.toString(id), "--steps", "--format=json")
                              .checked(),
                          "the list")
                      .elements();
              assertThat(jobs).hasSize(1);
              assertThat(jobs.getFirst().at("source").text()).hasValue("slurm");
            });
  }

  @Test
  void anEndBeforeTheStartIsWrongUse() {
    Run run = list("-E", "now-9days");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("give the start with -S too");
    assertThat(list("-S", "now-1day", "-E", "now-2days").err()).contains("-E is before -S");
  }

  @Test
  void aTimeThatSacctRefusesIsWrongUse() {
    Run run = list("-S", "whenever");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("whenever");
  }

  private static String summary(int cpuSeconds, int seconds) {
    return Comments.pack(
        "{\"nodes\":{\"p0\":{\"total_memory\":1000,\"used_memory\":100,\"total_time\":%d,\"cpus\":4}},\"total_time\":%d,\"gpus\":0}"
            .formatted(cpuSeconds, seconds));
  }

  private static void update(long id, String assignments) {
    lab().sql("UPDATE " + lab().jobTable() + " SET " + assignments + " WHERE id_job = " + id);
  }

  private static List<Long> ids(List<Json> jobs) {
    return jobs.stream().map(job -> (long) job.at("raw_id").number().orElseThrow()).toList();
  }

  private Run list(String... options) {
    return site.jobstats(
        Stream.concat(Stream.of("list", "-a", "-r", partition), Stream.of(options))
            .toArray(String[]::new));
  }

  private List<Json> json(String... options) {
    return JsonReader.read(
            list(Stream.concat(Stream.of("--format=json"), Stream.of(options))
                    .toArray(String[]::new))
                .checked(),
            "the list")
        .elements();
  }
}

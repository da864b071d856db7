package jobstats.insight.assessment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import jobstats.core.fault.Log;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.Ending;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;
import jobstats.core.job.Submission;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.job.Basis;
import jobstats.energy.job.EnergyBill;
import jobstats.energy.job.JobEnergy;
import jobstats.energy.job.Part;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Columns;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AssessmentTest {
  private static Assessment assess(String tres, int nodes, String comment, double slurmSeconds) {
    Job job =
        new Job(
            "lab",
            7,
            "7",
            Optional.empty(),
            10_000,
            17_200,
            0,
            false,
            false,
            Allocation.parse(tres, nodes),
            "n1");
    List<Row> rows =
        List.of(new Row(job, OptionalLong.empty(), JobState.COMPLETED, comment, true, job.start()));
    JobDetails details =
        new JobDetails(
            "u",
            "a",
            "x",
            "main",
            "normal",
            OptionalLong.empty(),
            OptionalDouble.empty(),
            new Submission(0, 0, 0, "", "", 0),
            Ending.UNKNOWN);
    return Assessment.of(
        rows.stream().map(row -> Attempt.of(details, row)).reduce(Attempt::then).orElseThrow(),
        new SummaryFinder(Optional.empty(), Log.SILENT).stored(rows, true),
        new SlurmCounts(slurmSeconds, 0, 0, 0, 0, 0),
        EnergyBill.UNKNOWN,
        true);
  }

  private static Assessment stored(
      String tres, int nodes, double cpuSeconds, double load, String more) {
    String json =
        "{'nodes':{'n1':{'total_time':%s,'cpus':4,'gpu_utilization':{'0':%s}}},'total_time':7200%s}"
            .formatted(cpuSeconds, load, more);
    return assess(
        tres,
        nodes,
        Js1.of((Json.Obj) JsonReader.read(json.replace('\'', '"'), "it")).toString(),
        0);
  }

  @Test
  void wasteIsTheUnusedPartOfTheAllocation() {
    Assessment job = stored("cpu=4,gres/gpu=1", 1, 7200, 25, "");

    assertThat(job.hours().cores().wasted()).hasValue(6);
    assertThat(job.hours().gpus().wasted()).hasValue(1.5);
    assertThat(job.efficiency().memory()).isEmpty();
    assertThat(job.caveat()).isEmpty();
  }

  @Test
  void nothingIsBookedForNodesGpusOrTimeThatWereNotSeen() {
    Assessment job =
        stored("cpu=16,gres/gpu=4", 4, 0, 0, ",'incomplete':true,'seen':{'cpu':1,'gpu':0.5}");

    assertThat(job.hours().cores().wasted()).hasValue(8);
    assertThat(job.hours().gpus().wasted()).hasValue(1);
    assertThat(job.caveat().orElseThrow())
        .contains("25% of the job's core-hours and 13% of its GPU-hours");
    assertThat(stored("cpu=4", 1, 0, 0, ",'incomplete':true").hours().cores().wasted()).isEmpty();
  }

  @Test
  void gpusBeyondTheAllocationAreFlaggedAndNotBlamed() {
    String json =
        "{'nodes':{'n1':{'total_time':7200,'cpus':4,'gpu_utilization':{'0.1':90,'0.2':0,'0.3':0}}},'total_time':7200}";
    Assessment job =
        assess(
            "cpu=4,gres/gpu=1",
            1,
            Js1.of((Json.Obj) JsonReader.read(json.replace('\'', '"'), "it")).toString(),
            0);

    assertThat(job.efficiency().gpu()).isEmpty();
    assertThat(job.hours().gpus().wasted()).isEmpty();
    assertThat(job.hours().cores().wasted()).hasValue(6);
    assertThat(job.caveat().orElseThrow()).contains("gives this job 3 GPUs, but Slurm gave it 1");
  }

  @Test
  void anotherWritersCpusAreHeldToTheAllocation() {
    assertThat(stored("cpu=2", 1, 7200, 0, "").efficiency().cpu().orElseThrow().percent())
        .isEqualTo(50);
  }

  @Test
  void aSliceIsOneGpuAndASeventhOfACardAndAShardIsNeither() {
    Consumption slice = stored("cpu=4,gres/gpu:1g.10gb=1", 1, 0, 0, "").hours();
    Totals shard = Totals.of(stored("cpu=4,gres/shard=1", 1, 0, 40, ""));

    assertThat(slice.gpus().held()).isEqualTo(2);
    assertThat(slice.cardHours()).isCloseTo(2.0 / 7, within(1e-9));
    assertThat(shard.gpus().wasted()).hasValue(0);
    assertThat(shard.efficiency().gpu().orElseThrow().percent()).isEqualTo(40);
  }

  @Test
  void aSharedGpusFiguresAreSaidToBeTheCards() {
    String said = "those of the whole card";

    assertThat(stored("cpu=4,gres/shard=1", 1, 0, 40, "").caveat().orElseThrow()).contains(said);
    assertThat(stored("cpu=4,gres/mps=50", 1, 0, 40, ",'incomplete':true").caveat().orElseThrow())
        .startsWith("The data is incomplete")
        .contains(said);
    assertThat(assess("cpu=4,gres/shard=1", 1, "", 14_400).caveat().orElseThrow())
        .doesNotContain(said);
  }

  @Test
  void withoutASummarySlurmsTimeCountsAndItsZeroIsUnknown() {
    assertThat(assess("cpu=4,gres/gpu=1", 1, "", 14_400).hours().cores().wasted()).hasValue(4);
    assertThat(assess("cpu=4,gres/gpu=1", 1, "", 86_400).hours().cores().wasted()).hasValue(0);
    assertThat(assess("cpu=4,gres/gpu=1", 1, "", 0).hours().cores().wasted()).isEmpty();
    assertThat(assess("cpu=4,gres/gpu=1", 1, "", 14_400).hours().gpus().wasted()).isEmpty();
  }

  @Property(seed = "13", tries = 50)
  void totalsAreTheSameHoweverTheJobsAreGrouped(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Totals all = new Totals();
    List<Totals> groups = List.of(new Totals(), new Totals(), new Totals());
    for (int i = 0; i < 20; i++) {
      int nodes = random.nextInt(1, 4);
      Assessment plain =
          stored(
              "cpu=" + 4 * nodes + ",gres/gpu=" + nodes,
              nodes,
              random.nextInt(28_800),
              random.nextInt(100),
              "");
      JobEnergy energy =
          new JobEnergy(
              Map.of("cpu", new Part(random.nextInt(1 << 20), Basis.MEASURED)),
              1 + random.nextDouble(),
              Map.of(),
              List.of());
      EnergyBill bill =
          EnergyBill.of(
              plain.job(),
              energy,
              Optional.of(new Intensity(random.nextInt(500), Map.of()))
                  .filter(_ -> random.nextBoolean()));
      Assessment job =
          new Assessment(
              plain.attempt(),
              plain.lookup(),
              plain.evidence(),
              plain.efficiency(),
              plain.hours(),
              bill,
              true);
      all.add(Totals.of(job));
      groups.get(random.nextInt(3)).add(Totals.of(job));
    }

    assertThat(figures(Totals.sum(groups)))
        .usingComparatorWithPrecision(1e-3)
        .containsExactly(figures(all));
    assertThat(all.cores().used() + all.cores().wasted().orElseThrow())
        .isCloseTo(all.cores().seen(), within(1e-6));
  }

  @Test
  void aShardDoesNotLowerTheEfficiencyOfHeldGpusInAListOrInUsage() {
    List<Assessment> jobs =
        List.of(
            stored("cpu=4,gres/gpu=1", 1, 0, 100, ""), stored("cpu=4,gres/shard=1", 1, 0, 0, ""));
    Totals list = Totals.sum(jobs.stream().map(Totals::of).toList());
    Totals usage = Totals.sum(jobs.stream().map(Totals::ofRow).toList());

    assertThat(list.efficiency().gpu().orElseThrow().percent()).isEqualTo(100);
    assertThat(usage.efficiency().gpu()).isEqualTo(list.efficiency().gpu());
    assertThat(usage.gpus()).isEqualTo(list.gpus());
  }

  @Test
  void aJobWithoutEnergyHasNoneKnownAndAnEmptyPeriodHasUsedNone() {
    Assessment job = stored("cpu=4", 1, 0, 0, "");

    assertThat(Totals.of(job).kwh()).isEmpty();
    assertThat(Totals.ofRow(job).kwh()).isEmpty();
    assertThat(new Totals().kwh()).hasValue(0);
  }

  @Test
  void theCsvHeadersAreTheReleasedOnes() {
    assertThat(header(Columns.ofJobs()))
        .isEqualTo(
            "job_id,raw_id,cluster,user,account,partition,state,start,end,elapsed_seconds,nodes,cores,memory_bytes,gpus,time_efficiency,cpu_efficiency,memory_efficiency,gpu_efficiency,gpu_memory_efficiency,core_hours,wasted_core_hours,gpu_hours,wasted_gpu_hours,energy_kwh,emissions_g,energy_basis,source,name");
    assertThat(header(Columns.ofGroups("user")))
        .isEqualTo(
            "user,jobs,measured_jobs,cpu_efficiency,memory_efficiency,gpu_efficiency,gpu_memory_efficiency,core_hours,wasted_core_hours,gpu_hours,wasted_gpu_hours,energy_kwh,emissions_g,energy_jobs,emissions_jobs");
    assertThat(header(Columns.ofUsage(false, "")))
        .isEqualTo(
            "jobs,core_hours,used_core_hours,wasted_core_hours,seen_core_hours,measured_core_percent,gpu_hours,used_gpu_hours,wasted_gpu_hours,seen_gpu_hours,measured_gpu_percent,energy_kwh,emissions_g,cost");
  }

  private static String header(List<? extends Column<?>> columns) {
    return columns.stream()
        .filter(Column::inCsv)
        .map(Column::name)
        .collect(Collectors.joining(","));
  }

  private static double[] figures(Totals totals) {
    return Summand.ALL.stream().mapToDouble(totals::get).toArray();
  }
}

package jobstats.insight.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.job.JobId;
import jobstats.core.slurm.QueueQueries;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Slurm's answers are made here. The lab's WaitingIT and WaitingLimitsIT have the real ones. */
class WhyWaitingTest {
  /** Every code of Slurm 22.05 to 26.05. */
  private static final String CODES =
      """
      AccountNotAllowed AccountingPolicy AssocGrpBB AssocGrpBBMinutes AssocGrpBBRunMinutes
      AssocGrpBilling AssocGrpBillingMinutes AssocGrpBillingRunMinutes AssocGrpCPUMinutesLimit
      AssocGrpCPURunMinutesLimit AssocGrpCpuLimit AssocGrpEnergy AssocGrpEnergyMinutes
      AssocGrpEnergyRunMinutes AssocGrpGRES AssocGrpGRESMinutes AssocGrpGRESRunMinutes
      AssocGrpJobsLimit AssocGrpLicense AssocGrpLicenseMinutes AssocGrpLicenseRunMinutes
      AssocGrpMemLimit AssocGrpMemMinutes AssocGrpMemRunMinutes AssocGrpNodeLimit
      AssocGrpNodeMinutes AssocGrpNodeRunMinutes AssocGrpSubmitJobsLimit AssocGrpUnknown
      AssocGrpUnknownMinutes AssocGrpUnknownRunMinutes AssocGrpWallLimit AssocMaxBBMinutesPerJob
      AssocMaxBBPerJob AssocMaxBBPerNode AssocMaxBillingMinutesPerJob AssocMaxBillingPerJob
      AssocMaxBillingPerNode AssocMaxCpuMinutesPerJobLimit AssocMaxCpuPerJobLimit
      AssocMaxCpuPerNode AssocMaxEnergyMinutesPerJob AssocMaxEnergyPerJob AssocMaxEnergyPerNode
      AssocMaxGRESMinutesPerJob AssocMaxGRESPerJob AssocMaxGRESPerNode AssocMaxJobsLimit
      AssocMaxLicenseMinutesPerJob AssocMaxLicensePerJob AssocMaxMemMinutesPerJob
      AssocMaxMemPerJob AssocMaxMemPerNode AssocMaxNodeMinutesPerJob AssocMaxNodePerJobLimit
      AssocMaxSubmitJobLimit AssocMaxUnknownMinutesPerJob AssocMaxUnknownPerJob
      AssocMaxUnknownPerNode AssocMaxWallDurationPerJobLimit AssociationJobLimit
      AssociationResourceLimit AssociationTimeLimit BadConstraints BeginTime BlockFreeAction
      BlockMaxError BurstBufferOperation BurstBufferResources BurstBufferStageIn Cleaning
      Constraints DeadLine Dependency DependencyNeverSatisfied FedJobLock FrontEndDown
      InactiveLimit InvalidAccount InvalidQOS JobArrayTaskLimit JobHeldAdmin
      JobHeldUser JobHoldMaxRequeue JobLaunchFailure Licenses MaxBBPerAccount
      MaxBBRunMinsPerAccount MaxBBRunMinsPerUser MaxBillingPerAccount MaxBillingRunMinsPerAccount
      MaxBillingRunMinsPerUser MaxCpuPerAccount MaxCpuRunMinsPerAccount MaxCpuRunMinsPerUser
      MaxEnergyPerAccount MaxEnergyRunMinsPerAccount MaxEnergyRunMinsPerUser MaxGRESPerAccount
      MaxGRESRunMinsPerAccount MaxGRESRunMinsPerUser MaxJobsPerAccount MaxLicensePerAccount
      MaxLicenseRunMinsPerAccount MaxLicenseRunMinsPerUser MaxMemPerLimit MaxMemoryPerAccount
      MaxMemoryRunMinsPerAccount MaxMemoryRunMinsPerUser MaxNodePerAccount
      MaxNodeRunMinsPerAccount MaxNodeRunMinsPerUser MaxPoweredUpNodes MaxSubmitJobsPerAccount
      MaxUnknownPerAccount MaxUnknownRunMinsPerAccount MaxUnknownRunMinsPerUser MpiPortsBusy
      NodeDown NonZeroExitCode None NvidiaImexChannels OutOfMemory PartitionConfig PartitionDown
      PartitionInactive PartitionNodeLimit PartitionTimeLimit PowerNotAvail PowerReserved Priority
      Prolog QOSGrpBB QOSGrpBBMinutes QOSGrpBBRunMinutes QOSGrpBilling QOSGrpBillingMinutes
      QOSGrpBillingRunMinutes QOSGrpCPUMinutesLimit QOSGrpCPURunMinutesLimit QOSGrpCpuLimit
      QOSGrpEnergy QOSGrpEnergyMinutes QOSGrpEnergyRunMinutes QOSGrpGRES QOSGrpGRESMinutes
      QOSGrpGRESRunMinutes QOSGrpJobsLimit QOSGrpLicense QOSGrpLicenseMinutes
      QOSGrpLicenseRunMinutes QOSGrpMemLimit QOSGrpMemoryMinutes QOSGrpMemoryRunMinutes
      QOSGrpNodeLimit QOSGrpNodeMinutes QOSGrpNodeRunMinutes QOSGrpSubmitJobsLimit QOSGrpUnknown
      QOSGrpUnknownMinutes QOSGrpUnknownRunMinutes QOSGrpWallLimit QOSJobLimit QOSMaxBBPerJob
      QOSMaxBBPerNode QOSMaxBBPerUser QOSMaxBillingMinutesPerJob QOSMaxBillingPerJob
      QOSMaxBillingPerNode QOSMaxBillingPerUser QOSMaxCpuMinutesPerJobLimit QOSMaxCpuPerJobLimit
      QOSMaxCpuPerNode QOSMaxCpuPerUserLimit QOSMaxEnergyMinutesPerJob QOSMaxEnergyPerJob
      QOSMaxEnergyPerNode QOSMaxEnergyPerUser QOSMaxGRESMinutesPerJob QOSMaxGRESPerJob
      QOSMaxGRESPerNode QOSMaxGRESPerUser QOSMaxJobsPerUserLimit QOSMaxLicenseMinutesPerJob
      QOSMaxLicensePerJob QOSMaxLicensePerUser QOSMaxMemoryMinutesPerJob QOSMaxMemoryPerJob
      QOSMaxMemoryPerNode QOSMaxMemoryPerUser QOSMaxNodeMinutesPerJob QOSMaxNodePerJobLimit
      QOSMaxNodePerUserLimit QOSMaxSubmitJobPerUserLimit QOSMaxUnknownMinutesPerJob
      QOSMaxUnknownPerJob QOSMaxUnknownPerNode QOSMaxUnknownPerUser QOSMaxWallDurationPerJobLimit
      QOSMinBB QOSMinBilling QOSMinCpuNotSatisfied QOSMinEnergy QOSMinGRES QOSMinLicense
      QOSMinMemory QOSMinNode QOSMinUnknown QOSNotAllowed QOSResourceLimit QOSTimeLimit
      QOSUsageThreshold RaisedSignal ReqNodeNotAvail Reservation ReservationDeleted
      ReservationInvalid Resources SchedDefer SystemFailure TimeLimit
      """;

  private static final QueueVisibility OWNER =
      new QueueVisibility() {
        @Override
        public boolean everyone() {
          return false;
        }

        @Override
        public boolean user(long uid) {
          return uid == 1000;
        }

        @Override
        public boolean account(String name) {
          return false;
        }
      };

  private final List<Map<String, String>> queue = new ArrayList<>();
  private final Map<String, String> answers = new HashMap<>();
  private final List<String> asked = new ArrayList<>();

  @Test
  void everyCodeHasWordsOfItsOwn() {
    for (String code : CODES.strip().split("\\s+", -1)) {
      queue.clear();
      job("Reason", code);
      assertThat(cause(OWNER).words()).as(code).doesNotContain("Slurm's reason").endsWith(".");
    }
  }

  @Test
  void anUnknownReasonIsQuoted() {
    job("Reason", "WaitingForGodot", "Name", "two\nlines|7|PENDING");
    assertThat(cause(OWNER).words()).isEqualTo("Slurm's reason is \"WaitingForGodot\".");
    assertThat(cause(OWNER).outlook()).isEqualTo(Outlook.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          QOSGrpMemLimit                  | true  | GrpTRES
          QOSGrpMemoryRunMinutes          | true  | GrpTRESRunMins
          AssocGrpCPUMinutesLimit         | false | GrpTRESMins
          AssocMaxJobsLimit               | false | MaxJobs
          AssocMaxWallDurationPerJobLimit | false | MaxWallPJ
          QOSMaxGRESMinutesPerJob         | true  | MaxTRESMinsPJ
          QOSMaxSubmitJobPerUserLimit     | true  | MaxSubmitJobsPU
          MaxNodeRunMinsPerAccount        | true  | MaxTRESRunMinsPA
          QOSMinCpuNotSatisfied           | true  | MinTRESPJ
          Job is at or exceeds QOS a's group wall limit of 1 with 2                | true | GrpWall
          Job is at or exceeds QOS a's group max TRES(cpu) minutes of 1 with 2     | true | GrpTRESMins
          Job is at or exceeds association (acc=a) max TRES(cpu) minutes of 1 with 2 | false | MaxTRESMinsPJ
          """)
  void aReasonNamesItsLimit(String reason, boolean ofQos, String key) {
    assertThat(LimitReason.parse(reason).map(limit -> limit.ofQos() + limit.key()))
        .contains(ofQos + key);
  }

  @Test
  void whatOthersUseIsOnlyForThoseWhoSeeTheirJobs() {
    job("Reason", "QOSGrpCpuLimit");
    answers.put("qos=normal", "QOS=normal(1) GrpTRES=cpu=10(8),mem=N(800)");
    assertThat(cause(QueueVisibility.AS_ANSWERED).sentences())
        .containsExactly(
            "The limit GrpTRES of QOS normal is 10 CPUs. The job asks for 4 CPUs. Counted against"
                + " it now: 8 CPUs.");
    assertThat(cause(OWNER).sentences())
        .containsExactly("The limit GrpTRES of QOS normal is 10 CPUs. The job asks for 4 CPUs.");
  }

  @Test
  void aLimitWithRoomIsNotBlamedForAHiddenOne() {
    job("Reason", "AssocGrpCpuLimit");
    answers.put(
        "accounts=physics",
        "ClusterName=c Account=physics UserName=u(1000) ID=5 GrpTRES=cpu=100(8)");
    assertThat(cause(OWNER).limits()).isEmpty();
    assertThat(cause(OWNER).outlook()).isEqualTo(Outlook.UNKNOWN);
  }

  @Test
  void oneOfSeveralPartitionsDoesNotCondemnAJob() {
    job("Reason", "PartitionTimeLimit", "Partition", "short,main");
    assertThat(cause(OWNER).outlook()).isEqualTo(Outlook.UNKNOWN);
  }

  @Test
  void manyDependenciesCostFewCallsAndTheFailedOneIsShown() {
    job(
        "Reason",
        "DependencyNeverSatisfied",
        "Dependency",
        IntStream.range(100, 600)
            .mapToObj(id -> "afterok:" + id + (id == 599 ? "(failed)" : "(unfulfilled)"))
            .collect(Collectors.joining(",")));
    answers.put("--jobs=599", "599|CANCELLED by 0|1000|physics\n");
    List<String> sentences = cause(OWNER).sentences();
    assertThat(sentences.getFirst())
        .isEqualTo("Job 599 has to succeed (afterok). Its state is CANCELLED.");
    assertThat(sentences.getLast()).isEqualTo("It depends on 496 more jobs.");
    assertThat(asked).filteredOn("squeue"::equals).hasSize(5);
  }

  @ParameterizedTest
  @CsvSource({
    "RUNNING, None, '', 1000, BY_ITSELF",
    "PENDING, Priority, '', 1000, BY_ITSELF",
    "PENDING, PartitionTimeLimit, '', 1000, AFTER_ACTION",
    "PENDING, PartitionDown, '', 1000, AFTER_ACTION",
    "PENDING, Dependency, afterok:5(unfulfilled), 1000, AFTER_ACTION",
    "PENDING, BeginTime, afterok:5(unfulfilled), 1000, AFTER_ACTION",
    "PENDING, Dependency, afterok:5(unfulfilled)?afterok:4(unfulfilled), 1000, BY_ITSELF",
    "PENDING, Dependency, afterok:7(unfulfilled), 1000, UNKNOWN",
    "PENDING, JobHeldUser, '', 2000, UNKNOWN"
  })
  void aDependencyIsFollowed(
      String state, String reason, String dependency, String uid, Outlook outlook) {
    job("Reason", "Dependency", "Dependency", "afterok:6(unfulfilled)");
    job(
        "JobArrayID",
        "6",
        "State",
        state,
        "Reason",
        reason,
        "Dependency",
        dependency,
        "UserID",
        uid);
    job("JobArrayID", "5", "Reason", "JobHeldUser");
    job("JobArrayID", "4", "State", "RUNNING");
    assertThat(cause(OWNER).outlook()).isEqualTo(outlook);
    assertThat(cause(OWNER).advice())
        .contains(outlook == Outlook.BY_ITSELF ? "Wait for" : "`jobstats -c far 6`");
  }

  @Test
  void aLongChainIsUnknownAndCostsFewCalls() {
    for (int id = 7; id < 100; id++) {
      job(
          "JobArrayID",
          "" + id,
          "Reason",
          "Dependency",
          "Dependency",
          "afterok:" + (id + 1) + "(unfulfilled)");
    }
    assertThat(cause(OWNER).outlook()).isEqualTo(Outlook.UNKNOWN);
    assertThat(asked).hasSize(13);
  }

  @Test
  void aSingletonIsExplainedBesideALabelThatIsNoNumber() {
    job("Reason", "Dependency", "Dependency", "singleton(unfulfilled)");
    job("JobArrayID", "N/A");
    assertThat(cause(OWNER).sentences()).anyMatch(words -> words.endsWith(": N/A is PENDING."));
  }

  @Test
  void aHeldJobWithAFailedDependencyIsNotToBeReleased() {
    job("Reason", "JobHeldAdmin", "Dependency", "afterok:6(failed)");
    assertThat(cause(OWNER).outlook()).isEqualTo(Outlook.NEVER);
    assertThat(cause(OWNER).advice()).startsWith("Cancel it");
  }

  @ParameterizedTest
  @CsvSource({"'', true", "' Exclusive=NODE', true", "' Exclusive=NO', false"})
  void anExclusiveJobWaitsForWholeNodes(String newer, boolean whole) {
    job("Reason", "Resources", "OverSubscribe", "NO");
    answers.put("job", "JobId=7 OverSubscribe=NO" + newer + " Contiguous=0");
    assertThat(cause(OWNER).words().contains("whole nodes")).isEqualTo(whole);
  }

  @Test
  void licencesAreCountedInPlainWords() {
    job("Reason", "Licenses", "Licenses", "matlab:1");
    answers.put("licenses", "LicenseName=matlab Total=2 Used=2");
    assertThat(cause(QueueVisibility.AS_ANSWERED).sentences())
        .containsExactly(
            "The cluster has 2 matlab licences. The job asks for 1 matlab licence. In use now: 2"
                + " matlab licences.");
  }

  @Test
  void adviceNamesAnotherCluster() {
    job("Reason", "JobHeldUser");
    assertThat(cause(OWNER).advice()).isEqualTo("Release it with `scontrol -M far release 7`.");
  }

  @Test
  void adviceOnSomeTasksLeavesTheOthersAlone() {
    job("JobArrayID", "7_0", "State", "RUNNING");
    job("JobArrayID", "7_2", "Reason", "DependencyNeverSatisfied");
    job("JobArrayID", "7_[4-9%2]", "Reason", "DependencyNeverSatisfied");
    assertThat(cause(OWNER).advice()).contains("`scancel -M far '7_[4-9,2]'`");
  }

  @Test
  void adviceOnManyScatteredTasksDoesNotListThem() {
    job("JobArrayID", "7_0", "State", "RUNNING");
    job("JobArrayID", "7_[" + "1001,".repeat(20_000) + "5%2]", "Reason", "JobHeldUser");

    assertThat(cause(OWNER).advice()).contains("release '7_[TASKS]'");
  }

  private void job(String... changes) {
    Map<String, String> fields =
        new HashMap<>(
            Map.of(
                "JobArrayID",
                "7",
                "State",
                "PENDING",
                "UserID",
                "1000",
                "UserName",
                "u",
                "Account",
                "physics",
                "AssocID",
                "5",
                "Partition",
                "main",
                "QOS",
                "normal",
                "tres-alloc",
                "cpu=4,mem=8G,node=1",
                "TimeLimit",
                "1:00:00"));
    for (int i = 0; i < changes.length; i += 2) {
      fields.put(changes[i], changes[i + 1]);
    }
    queue.add(fields);
  }

  private WaitCause cause(QueueVisibility reader) {
    answers.put("partitions", "PartitionName=main QoS=N/A MaxTime=UNLIMITED");
    answers.put("config", "PrivateData = jobs,usage");
    QueueQueries slurm = new QueueQueries(this::answer, Optional.of("far"));
    return WhyWaiting.ask(new JobId("7"), slurm, reader, 1000, ZoneOffset.UTC)
        .orElseThrow()
        .parts()
        .getFirst()
        .cause();
  }

  private String answer(List<String> command) {
    asked.add(command.getFirst());
    if (!command.getFirst().equals("squeue")) {
      return command.stream()
          .map(word -> answers.getOrDefault(word, ""))
          .collect(Collectors.joining());
    }
    StringBuilder text = new StringBuilder("CLUSTER: far\n");
    for (Map<String, String> job : queue) {
      if (!command.contains("--user=1000")
          && !command.contains("--jobs=" + JobId.leaderOf(job.getOrDefault("JobArrayID", "")))) {
        continue;
      }
      for (String field : command.getLast().substring("--Format=".length()).split(",", -1)) {
        String[] nameAndMark = field.split(":", 2);
        text.append(job.getOrDefault(nameAndMark[0], "(null)")).append(nameAndMark[1]);
      }
      text.append('\n');
    }
    return text.toString();
  }
}

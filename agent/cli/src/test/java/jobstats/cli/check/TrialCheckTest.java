package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jobstats.core.slurm.SlurmSettings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrialCheckTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          accounting_storage/slurmdbd | jobacct_gather/cgroup | 30               | ''
          accounting_storage/slurmdbd | jobacct_gather/linux  | energy=0,task=30 | ''
          accounting_storage/slurmdbd | jobacct_gather/linux  | energy=9,task=0  | WARNING JobAcctGatherFrequency is 0
          accounting_storage/slurmdbd | jobacct_gather/none   | 30               | FAULT JobAcctGatherType is none
          accounting_storage/slurmdbd | (null)                | 0                | FAULT JobAcctGatherType is none
          accounting_storage/none     | jobacct_gather/linux  | 30               | FAULT this cluster has no slurmdbd
          (null)                      | jobacct_gather/linux  | 30               | FAULT this cluster has no slurmdbd
          """)
  void namesWhatKeepsSlurmFromCounting(
      String storage, String gather, String frequency, String finding) {
    SlurmSettings settings =
        SlurmSettings.parse(
            "AccountingStorageType = %s\nJobAcctGatherType = %s\nJobAcctGatherFrequency = %s\n"
                .formatted(storage, gather, frequency));

    assertThat(TrialCheck.obstacles(settings))
        .map(one -> one.level() + " " + one.text().replaceFirst(",.*", ""))
        .isEqualTo(finding.isEmpty() ? List.of() : List.of(finding));
  }
}

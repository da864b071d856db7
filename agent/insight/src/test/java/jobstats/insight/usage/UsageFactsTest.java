package jobstats.insight.usage;

import static org.assertj.core.api.Assertions.assertThat;

import jobstats.core.job.Allocation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageFactsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gres/gpu=2,gres/gpu:a100=2 | a100
          gres/gpu=8,gres/gpu:a100=2 | a100+gpu
          gres/gpu:v100=1,gres/gpu:a100=2 | a100+v100
          cpu=1 | ''
          """)
  void cardsWithoutATypeAreNotTakenForThoseWithOne(String tres, String models) {
    assertThat(UsageFacts.recordedModels(Allocation.parse(tres, 1))).isEqualTo(models);
  }
}

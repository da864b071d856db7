package jobstats.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SuitesTest {
  @Test
  void suitesAreFoundUnderTheirCommandLineNames() {
    assertThat(Suites.find()).containsKeys("burst", "epilog", "job-end", "show");
  }
}

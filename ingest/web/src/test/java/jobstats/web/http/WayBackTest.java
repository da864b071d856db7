package jobstats.web.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WayBackTest {
  @ParameterizedTest
  @CsvSource({
    "/jobs/9, '', /usage?by=user&sort=jobs, /usage?by=user&sort=jobs",
    "/usage/report, ?account=physics, , /usage?account=physics",
    "/api/v1/usage/report, ?account=physics, , /usage?account=physics",
    "/jobs/7%2B1/compare, ?cluster=a, , /jobs/7%2B1?cluster=a",
    "/bundles/ab12/delete, '', , /bundles",
    "/top, ?user=a, /top?user=a, /jobs",
    "/jobs/9, '', , /jobs",
    "/jobs/9, '', /sign-in?token=abc, /jobs",
    "/jobs/9, '', //example.org/, /jobs",
    "/jobs/9, '', /\\example.org/, /jobs"
  })
  void leadsToAPageOfThisServer(String path, String query, String before, String target) {
    assertThat(WayBack.of(path, query, Optional.ofNullable(before)).target()).isEqualTo(target);
  }

  @Test
  void theJobsDoNotLeadBackToThemselves() {
    assertThat(WayBack.of("/jobs", "", Optional.empty()).leadsAwayFrom("/jobs")).isFalse();
    assertThat(WayBack.of("/jobs", "?to=x", Optional.of("/jobs")).leadsAwayFrom("/jobs")).isTrue();
    assertThat(WayBack.of("/top", "", Optional.empty()).leadsAwayFrom("/top")).isTrue();
  }
}

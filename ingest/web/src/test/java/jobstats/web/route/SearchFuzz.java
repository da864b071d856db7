package jobstats.web.route;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.SlurmConfig;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.AccountTree;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Exchanges;
import jobstats.web.identity.Caller;
import jobstats.web.identity.User;
import jobstats.web.identity.Viewer;
import jobstats.web.identity.Visibility;
import jobstats.web.job.Clusters;
import jobstats.web.job.Search;

/** Any query for jobs or usage is refused with a reason, or keeps within its viewer's rights. */
public final class SearchFuzz {
  private static final AccountTree TREE =
      new AccountTree(
          Map.of(
              "lab", Map.of("root", "", "science", "root", "optics", "science", "arts", "root")));
  private static final AccountManagers MANAGERS =
      new AccountManagers(Map.of("science", Set.of("pi")), TREE);
  private static final Searches SEARCHES =
      new Searches(
          new Clusters(
              List.of("lab", "far"),
              new SlurmConfig(Optional.empty(), Optional.empty(), Duration.ZERO, Map.of())),
          null,
          () -> TREE,
          InstantSource.fixed(Instant.parse("2026-03-01T00:00:00Z")));

  private SearchFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Map<String, List<String>> query =
        Stream.of(new String(input, UTF_8).split("&", -1))
            .map(argument -> argument.split("=", 2))
            .filter(pair -> pair.length == 2)
            .collect(
                Collectors.groupingBy(
                    pair -> pair[0], Collectors.mapping(pair -> pair[1], Collectors.toList())));
    for (String name : List.of("plain", "pi")) {
      Exchange exchange =
          Exchanges.of(
              new Viewer(new User(7, name), false, () -> MANAGERS, Caller.Proof.MUNGE), query);
      unlessRefused(
          () -> {
            Search search = SEARCHES.listed(exchange, SEARCHES.filters(exchange));
            assertThat(search.query().from()).isLessThan(search.query().until());
            assertHidesOthers(search.visibility());
            assertHidesOthers(SEARCHES.ended(exchange, SEARCHES.filters(exchange)).visibility());
          });
      unlessRefused(() -> assertHidesOthers(SEARCHES.runningOfAll(exchange).visibility()));
      unlessRefused(
          () -> {
            UsageRequest request = new UsageRequest(exchange, SEARCHES, () -> TREE);
            request.scopes().forEach(scope -> assertHidesOthers(scope.visibility()));
            assertThat(request.isWhole()).isFalse();
            assertThat(request.page().period()).isEqualTo(request.table().period());
            assertThat(request.report().period().words()).contains(" to ");
          });
    }
  }

  private static void assertHidesOthers(Visibility visibility) {
    assertThat(visibility.includes(8, "arts")).isFalse();
  }

  private static void unlessRefused(Runnable reading) {
    try {
      reading.run();
    } catch (Refusal e) {
      assertThat(e.status()).isBetween(400, 499);
      assertThat(e.getMessage()).isNotBlank();
    }
  }
}

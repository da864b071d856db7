package jobstats.web.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TicketsTest {
  private static final User ONE = new User(1, "one");

  private Instant now = Instant.EPOCH;
  private final Tickets tickets = new Tickets(Duration.ofMinutes(5), () -> now);

  @Test
  void aTicketEndsWithItsLifetime() {
    String secret = tickets.issue(ONE, "/jobs");
    now = now.plusSeconds(299);
    assertThat(tickets.find(secret)).map(Tickets.Ticket::user).contains(ONE);
    now = now.plusSeconds(1);
    assertThat(tickets.spend(secret)).isEmpty();
  }

  @Test
  void aUsersManyTicketsPushOutOnlyTheirOwn() {
    String others = tickets.issue(new User(2, "two"), "");
    List<String> own =
        Stream.generate(() -> tickets.issue(ONE, "")).limit(Tickets.MOST_PER_USER + 1).toList();
    assertThat(tickets.find(others)).isPresent();
    assertThat(own)
        .filteredOn(secret -> tickets.find(secret).isEmpty())
        .containsExactly(own.getFirst());
  }
}

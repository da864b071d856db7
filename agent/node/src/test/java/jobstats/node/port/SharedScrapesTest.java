package jobstats.node.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import jobstats.node.collect.Exposition;
import org.junit.jupiter.api.Test;

class SharedScrapesTest {
  private static final Set<Exposition.Part> PARTS = Set.of(Exposition.Part.HEALTH);

  @Test
  void requestsThatWaitShareOneScrapeThatBeginsAfterThem() throws Exception {
    AtomicInteger count = new AtomicInteger();
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    SharedScrapes scrapes =
        new SharedScrapes(
            _ -> {
              count.incrementAndGet();
              begun.countDown();
              release.await();
            });
    List<FutureTask<Exposition>> requests = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      requests.add(new FutureTask<>(() -> scrapes.of(PARTS)));
      Thread thread = Thread.ofPlatform().start(requests.getLast());
      begun.await();
      while (thread.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
    }
    release.countDown();

    for (FutureTask<Exposition> request : requests.subList(1, 50)) {
      assertThat(request.get())
          .isSameAs(requests.getLast().get())
          .isNotSameAs(requests.getFirst().get());
    }
    assertThat(count).hasValue(2);
    assertThat(scrapes.of(PARTS)).isNotSameAs(requests.getLast().get());
  }
}

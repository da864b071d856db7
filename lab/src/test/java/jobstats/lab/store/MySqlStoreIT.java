package jobstats.lab.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.process.Command;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The same on MySQL, whose accounts sign in by caching_sha2_password, and which has TLS. */
@Tag("full")
class MySqlStoreIT extends StoreIT {
  @AutoClose private static final MetricsServer PROMETHEUS = MetricsServer.start();

  @Override
  Lab start() {
    String home =
        new Command(
                List.of(Checkout.root() + "/scripts/lab/mysql"),
                System.getenv(),
                Duration.ofMinutes(9))
            .run();
    return Lab.start(Map.of("LAB_MYSQLD", home.strip()), List.of());
  }

  /** slurmdbd makes its tables there in utf8mb3. */
  @Override
  String widestCharacter() {
    return "€";
  }

  @Test
  void signsInOverTheSocketWithNothingCached() {
    assertThat(lab.sql("FLUSH PRIVILEGES; SELECT plugin FROM mysql.user WHERE user = 'jobstats'"))
        .containsExactly(List.of("caching_sha2_password"));
    Site site =
        lab.install("socket")
            .configure(PROMETHEUS.url(), Duration.ofMinutes(1))
            .set("database.option_file", login("jobstats", "PASSWORD", "").optionFile())
            .asEpilog();

    long id = lab.submit("true");
    assertThat(lab.awaitComments(id)).map(JobRow::comment).containsExactly("JS1:Short");

    lab.sql(
        "FLUSH PRIVILEGES; UPDATE "
            + lab.jobTable()
            + " SET admin_comment = NULL WHERE id_job = "
            + id);
    site.set("prometheus.settle", "0s").run("jobstats-ingest", "", "-c", lab.cluster()).checked();
    assertThat(lab.rows(id)).map(JobRow::comment).containsExactly("JS1:Short");
  }

  @Test
  @Override
  void honoursSslMode() throws IOException {
    String authority = "\nssl-ca=" + lab.directory() + "/db/data/ca.pem";

    assertThat(cipherWith("ssl-mode=DISABLED" + authority)).isEmpty();
    for (String lines :
        List.of("ssl-mode=PREFERRED", "ssl-mode=REQUIRED", "ssl-mode=VERIFY_CA" + authority)) {
      assertThat(cipherWith(lines)).as(lines).startsWith("TLS");
    }
    assertThatThrownBy(() -> cipherWith("ssl-mode=VERIFY_CA")).isInstanceOf(Failure.class);
    assertThatThrownBy(() -> cipherWith("ssl-mode=VERIFY_IDENTITY" + authority))
        .hasMessageContaining("hostname");
  }
}

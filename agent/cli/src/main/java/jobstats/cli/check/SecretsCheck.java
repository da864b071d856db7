package jobstats.cli.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.config.Access;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.StoreConfig;
import jobstats.core.sql.OptionFile;

/** Each credential on this host can be read by those who need it, and by no others. */
final class SecretsCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    StoreConfig store = inspection.config().store();
    PrometheusConfig prometheus = inspection.config().prometheus();
    List<Path> writing =
        present(
            store.database().map(StoreConfig.Login::optionFile),
            store.external().map(external -> external.writer().optionFile()));
    List<Path> users = secrets(prometheus.userAccess());
    List<Path> workers =
        secrets(prometheus.access()).stream().filter(file -> !users.contains(file)).toList();
    List<CheckResult> findings = new ArrayList<>();
    for (Path file : writing) {
      String leak = "everyone can read " + file + ", whose account writes to a database.";
      findings.add(
          isPublic(file) && OptionFile.read(file).containsKey("password")
              ? CheckResult.fault(leak + " Run chmod 600 " + file + ", and change the password.")
              : forWorker(file, inspection));
    }
    for (Path file : workers) {
      String leak = "everyone can read " + file + ", which is only for the worker.";
      findings.add(
          isPublic(file)
              ? CheckResult.warning(leak + " Run: chmod 600 " + file)
              : forWorker(file, inspection));
    }
    for (Path file : users) {
      String fix =
          ", so some cannot ask Prometheus. Give them a credential under prometheus.user_auth.";
      findings.add(
          isPublic(file)
              ? CheckResult.pass("users can read " + file)
              : CheckResult.warning("not every user can read " + file + fix));
    }
    return findings;
  }

  private static CheckResult forWorker(Path file, Inspection inspection) {
    try {
      Controller controller = inspection.localController();
      if (FileRights.of(file).denies(controller.userId(), FileRights.READ)) {
        return CheckResult.fault(
            "%s cannot read %s. Run: chown %s %s"
                .formatted(controller.userName(), file, controller.userName(), file));
      }
    } catch (NotChecked _) {
      // No worker is known to run on this host.
    }
    return CheckResult.pass(file + " gives no password away");
  }

  private static boolean isPublic(Path file) {
    return FileRights.of(file).everyoneMay(FileRights.READ);
  }

  private static List<Path> secrets(Access access) {
    return present(access.passwordFile().or(access::bearerTokenFile), access.keyFile());
  }

  /** A file that is missing where it is needed fails the check that uses it. */
  private static List<Path> present(Optional<Path> one, Optional<Path> other) {
    return Stream.concat(one.stream(), other.stream()).filter(Files::exists).toList();
  }
}

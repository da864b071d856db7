package jobstats.cli.check;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** There is a configuration, and users can read it. */
final class ConfigCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    Optional<Path> file = inspection.config().file();
    if (file.isEmpty() && inspection.config().mayBeTrial()) {
      return List.of(CheckResult.pass("there is no file, so every key has its default"));
    }
    if (file.isEmpty()) {
      return List.of(
          CheckResult.warning(
              "there is no file, so every key has its default. Copy config.example.yaml to "
                  + inspection.config().where()
                  + "."));
    }
    return List.of(
        FileRights.of(file.get()).everyoneMay(FileRights.READ)
            ? CheckResult.pass(file.get().toString())
            : CheckResult.warning(
                "not every user can read "
                    + file.get()
                    + ", which their commands need. Give it mode 644, and its directories 755."));
  }
}

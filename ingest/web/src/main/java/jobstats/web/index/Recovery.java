package jobstats.web.index;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.json.JsonReader;
import jobstats.core.text.Figures;

/**
 * Gives a file that has just been opened whatever the snapshot has and it lacks, and records what
 * neither has. After a kill, it can be done again.
 */
record Recovery(UsageStore store, MonthFiles files, Log log) {
  /** Returns the manifest, less the files that proved to be damaged. */
  Manifest run(Collection<String> served, long now) {
    Optional<Manifest> found = readManifest();
    Manifest manifest = found.orElse(Manifest.EMPTY);
    if (manifest.format() > Migrations.FORMAT) {
      throw IndexFile.ofLaterRelease(files.directory().path());
    }
    Map<String, IndexCoverage> own = store.coverages();
    boolean behind =
        manifest.clusters().keySet().stream().anyMatch(name -> isBehind(name, own, manifest));
    Map<YearMonth, Long> rows = files.rowsInIndex();
    Map<YearMonth, Manifest.Month> intact = new TreeMap<>(manifest.months());
    List<Loss> losses = new ArrayList<>();
    Set<String> wanted = new TreeSet<>(files.names());
    wanted.addAll(manifest.files());
    long restored = 0;
    for (String name : wanted) {
      YearMonth month = MonthFiles.monthOf(name).orElseThrow();
      Manifest.Month listed = manifest.months().get(month);
      if (listed != null
          && rows.getOrDefault(month, 0L) >= listed.contents().rows()
          && (!behind || listed.contents().equals(files.inIndex(month)))) {
        continue;
      }
      boolean isListed = listed != null && listed.file().equals(name);
      if (files.isIntact(name)) {
        restored += files.restore(name, behind && isListed);
      } else {
        files.setAside(name);
        if (listed != null && isListed) {
          intact.remove(month);
          losses.add(lossOf(month, listed, now));
        }
      }
    }
    if (found.isEmpty() && own.isEmpty() && hasHistory()) {
      losses.add(Loss.ofAll(now));
    }
    store.keep(coverages(own, manifest, served, losses, now));
    if (restored > 0) {
      log.warn(
          "the usage index has recovered "
              + Figures.count(restored, "job")
              + " from its snapshot.");
    }
    if (!losses.isEmpty()) {
      log.warn(
          "the snapshot does not have all that the usage index has lost. Of those jobs, the ones"
              + " that Slurm has purged are only in your backup.");
    }
    return new Manifest(manifest.format(), manifest.clusters(), intact);
  }

  private static Map<String, IndexCoverage> coverages(
      Map<String, IndexCoverage> own,
      Manifest manifest,
      Collection<String> served,
      List<Loss> losses,
      long now) {
    Map<String, IndexCoverage> all = new TreeMap<>(own);
    manifest
        .clusters()
        .forEach(
            (cluster, saved) -> {
              if (isBehind(cluster, own, manifest)) {
                // While it was being filled, the index had old jobs that were not yet saved.
                all.put(
                    cluster,
                    saved.isFilled()
                        ? saved.unreadUntil(now).map(saved::with).orElse(saved)
                        : saved.losing(Loss.ofAll(now)));
              }
            });
    served.forEach(cluster -> all.putIfAbsent(cluster, IndexCoverage.NONE));
    losses.forEach(loss -> all.replaceAll((_, coverage) -> coverage.losing(loss)));
    return all;
  }

  /** Whether the snapshot has followed one of its clusters further than the file has. */
  private static boolean isBehind(
      String cluster, Map<String, IndexCoverage> own, Manifest manifest) {
    IndexCoverage its = own.get(cluster);
    return its == null || its.updated() < manifest.clusters().getOrDefault(cluster, its).updated();
  }

  private static Loss lossOf(YearMonth month, Manifest.Month listed, long now) {
    return new Loss(
        listed.contents().firstStart(),
        MonthFiles.firstSecond(month),
        Math.min(now, MonthFiles.firstSecond(month.plusMonths(1))),
        false);
  }

  /** Whether there has been an index before this one. */
  private boolean hasHistory() {
    return store.file().wasEverDamaged() || !files.directory().names().isEmpty();
  }

  private Optional<Manifest> readManifest() {
    Path file = files.directory().path().resolve(Snapshot.MANIFEST);
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(file);
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw Failure.of("cannot read " + file, e);
    }
    try {
      return Optional.of(Manifest.read(JsonReader.read(bytes, "it")));
    } catch (Failure e) {
      log.warn(file + " is damaged, and is made anew: " + Failure.reason(e));
      return Optional.empty();
    }
  }
}

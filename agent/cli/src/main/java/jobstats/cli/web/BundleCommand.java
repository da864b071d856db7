package jobstats.cli.web;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.AtomicFile;

/** {@code jobstats bundle}: saves a job's energy data. The file is whole or absent. */
public final class BundleCommand implements Subcommand {
  @Override
  public String name() {
    return "bundle";
  }

  @Override
  public void describe(Usage usage) {
    usage
        .summary(
            "Download a finished job's energy report, data and plots.",
            "It is saved as energyscopium_result_ID.tar.gz.")
        .words(
            "ID [DIR]",
            "1..2",
            "The job, and a directory that exists. By default, the current one.")
        .cluster()
        .examples("jobstats bundle 4711 reports/");
  }

  @Override
  public boolean run(Options options, Site site) {
    List<String> words = options.words();
    String id = OneJob.in(words).orElseThrow(() -> new WrongUse("give a job id"));
    Path directory = Path.of(words.size() > 1 ? words.get(1) : ".");
    if (!Files.isDirectory(directory)) {
      throw new Failure(
          Files.exists(directory)
              ? Printable.of(directory.toString()) + " is not a directory."
              : "the directory "
                  + Printable.of(directory.toString())
                  + " does not exist. Make it first.");
    }
    Path file = directory.resolve("energyscopium_result_" + id + ".tar.gz");
    if (!Files.isWritable(directory)) {
      throw new Failure("cannot save " + file + ": permission denied");
    }
    WebClient server = new WebClient(site.config());
    String target =
        WebClient.target(OneJob.path(id) + "/bundle", Map.of("cluster", site.cluster(options)));
    try {
      AtomicFile.replace(
          file,
          draft -> {
            site.log().debug("received " + server.download(target, draft) + " bytes");
            // The client takes a connection that breaks for the end of the body; gzip knows better.
            try (InputStream whole = new GZIPInputStream(Files.newInputStream(draft))) {
              whole.transferTo(OutputStream.nullOutputStream());
            }
          });
    } catch (IOException e) {
      throw Failure.of("cannot save " + file, e);
    }
    site.out().println(file);
    return true;
  }
}

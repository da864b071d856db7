package jobstats.cli.web;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.AtomicFile;
import jobstats.core.job.JobId;

/** {@code jobstats bundle}: saves a job's energy data. The file is whole or absent. */
public final class BundleCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Download a finished job's energy report, data and plots.",
            "It comes from jobstats-web, and is saved as energyscopium_result_ID.tar.gz.")
        .words(
            "ID [DIR]",
            "1..2",
            "The job, and the directory to save it in. The default is the current directory.")
        .cluster()
        .examples("jobstats bundle 4711 reports/");
  }

  @Override
  public boolean run(Options options, Site site) {
    List<String> words = options.words();
    JobId id = WrongUse.unless(() -> new JobId(words.getFirst()));
    Path directory = Path.of(words.size() > 1 ? words.get(1) : ".");
    if (!Files.isDirectory(directory)) {
      String name = Printable.of(directory.toString());
      throw new Failure(
          Files.exists(directory)
              ? name + " is not a directory. Name the directory to save the bundle in."
              : "the directory " + name + " does not exist. Make it first.");
    }
    Path file = directory.resolve("energyscopium_result_" + id + ".tar.gz");
    if (!Files.isWritable(directory)) {
      throw new Failure("cannot save " + file + ": permission denied. Name another directory.");
    }
    WebClient server = new WebClient(site.config());
    String target =
        WebClient.target(WebClient.path(id) + "/bundle", Map.of("cluster", site.cluster(options)));
    AtomicFile.replace(
        file,
        draft -> {
          site.log().debug("received " + server.download(target, draft) + " bytes");
          // The client takes a connection that breaks for the end of the body; gzip knows better.
          try (InputStream whole = new GZIPInputStream(Files.newInputStream(draft))) {
            whole.transferTo(OutputStream.nullOutputStream());
          }
        });
    site.out().println(file);
    return true;
  }
}

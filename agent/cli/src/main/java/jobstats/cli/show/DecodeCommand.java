package jobstats.cli.show;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;

/** {@code jobstats decode}: stored summaries as JSON, with no need for Slurm or a configuration. */
public final class DecodeCommand implements Subcommand {
  private static final int MAX_WORD = 16 << 20;

  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Turn stored summaries into their whole JSON.",
            "A marker comes out as the string \"Short\" or \"None\".")
        .words(
            "JS1",
            "0..*",
            "A summary, with or without JS1:. By default, all that are on standard input.")
        .examples(
            "sacct -X -n -P -j 4711 -o admincomment | jobstats decode",
            "jobstats 4711 -b | jobstats decode");
  }

  @Override
  public boolean run(Options options, Site site) {
    Decoding decoding = new Decoding(site);
    if (options.words().isEmpty() || options.words().equals(List.of("-"))) {
      decoding.scan(new InputStreamReader(site.in(), UTF_8), "standard input");
    } else {
      options
          .words()
          .forEach(word -> decoding.scan(new StringReader(word), Printable.quoted(word)));
    }
    return decoding.sound;
  }

  /** Picks the summaries out of text such as sacct's padded table. */
  private static final class Decoding {
    private final Site site;
    private boolean sound = true;

    Decoding(Site site) {
      this.site = site;
    }

    void scan(Reader text, String source) {
      Reader in = new BufferedReader(text);
      StringBuilder word = new StringBuilder();
      boolean found = false;
      boolean firstOnLine = true;
      try {
        for (int c = 0; c >= 0; ) {
          c = in.read();
          if (c > ' ' && "|,;\"'\ufeff\u00a0".indexOf(c) < 0) {
            if (word.append((char) c).length() > MAX_WORD) {
              throw new Failure(source + " has a word of more than " + (MAX_WORD >> 20) + " MiB");
            }
          } else {
            boolean lineEnds = c < 0 || c == '\n' || c == '\r';
            found |= take(word.toString(), firstOnLine && lineEnds);
            firstOnLine = lineEnds || (firstOnLine && word.isEmpty());
            word.setLength(0);
          }
        }
      } catch (IOException e) {
        throw Failure.of("cannot read " + source, e);
      }
      if (!found) {
        fail(source + " holds no JS1 summary. One starts with JS1: or H4sI.");
      }
    }

    /** A bare marker counts only alone on its line, as sacct also prints None for other fields. */
    private boolean take(String word, boolean alone) {
      if (Js1.isLowerCased(word)) {
        fail(
            "this summary was lower-cased by the sacctmgr of Slurm 22.05, and cannot be read."
                + " jobstats-ingest computes it afresh.");
        return true;
      }
      Optional<Js1> summary =
          Js1.in(word)
              .or(
                  () ->
                      Optional.of(new Js1(word))
                          .filter(bare -> word.startsWith("H4sI") || (alone && bare.isMarker())));
      summary.ifPresent(this::print);
      return summary.isPresent();
    }

    private void print(Js1 summary) {
      try {
        site.out()
            .println(
                JsonWriter.indented(
                    summary.isMarker() ? Json.of(summary.payload()) : summary.document()));
      } catch (Failure e) {
        fail(
            Failure.reason(e)
                + (summary.payload().endsWith("+")
                    ? ".\nThe + shows that sacct cut it short: use sacct -P, or a wider column."
                    : "."));
      }
    }

    private void fail(String message) {
      sound = false;
      site.out().flush();
      site.log().warn(message);
    }
  }
}

package jobstats.cli.mail;

import java.util.List;
import java.util.Map;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.Notice;

/** Where mail gets its reports. */
interface ReportSource {
  /** A mail that wants a report; an {@code overdue} one takes it without a stored summary. */
  record Request(Notice notice, boolean overdue) {}

  /** The letters of those requests that need wait no longer, all of one cluster. */
  Map<Request, Letter> ready(String cluster, List<Request> requests);
}

/** Puts mail together, and hands it to sendmail. */
@NullMarked
package jobstats.insight.mail;

import org.jspecify.annotations.NullMarked;

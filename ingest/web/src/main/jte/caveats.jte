@import java.util.Optional
@import jobstats.insight.usage.Caveats
@param Caveats caveats
@for(var sentence : caveats.sentences())
  <p class="card note ${caveats.narrowing().equals(Optional.of(sentence)) ? "INFO" : "WARNING"}" role="status">${sentence}</p>
@endfor

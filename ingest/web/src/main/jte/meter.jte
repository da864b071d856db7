@import java.util.OptionalDouble
@param OptionalDouble percent
@if(percent.isPresent())
<span class="gauge"><meter min="0" max="100" low="25" high="60" optimum="100" value="${Math.round(percent.getAsDouble())}" aria-hidden="true"></meter>${Math.round(percent.getAsDouble())}%</span>
@else
<span class="none">–</span>
@endif

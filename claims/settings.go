package claims

import (
	"cmp"
	"os"
	"strconv"
	"time"
)

// setting reads RECEIPTS_NAME, or else the variable that Kvitansiya reads.
func setting(name string) string {
	return cmp.Or(os.Getenv("RECEIPTS_"+name), os.Getenv("KVITANSIYA_"+name))
}

// timeout reads a setting given in seconds.
func timeout(name string, standard time.Duration) time.Duration {
	if seconds, err := strconv.ParseFloat(setting(name), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, deadline.Seconds()) * float64(time.Second))
	}
	return standard
}

func httpTimeout() time.Duration { return timeout("HTTP_TIMEOUT", 8*time.Second) }

// remoteTimeout bounds each git or gh command that uses the network.
func remoteTimeout() time.Duration { return timeout("GIT_TIMEOUT", 15*time.Second) }

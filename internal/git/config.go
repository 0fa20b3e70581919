package git

import (
	"strings"
)

// Config is git's settings for a repository. Each key has its section and name
// in lower case, and its values in the order git read them.
type Config map[string][]string

// Config returns the settings as they were at the first call.
func (r *Repo) Config() (Config, error) { return r.config() }

// ExpectConfig starts reading the settings, for a Config that comes after other work.
func (r *Repo) ExpectConfig() { go func() { _, _ = r.config() }() }

func (r *Repo) readConfig() (Config, error) {
	settings, err := r.Git("config", "--list", "-z").Fields()
	config := Config{}
	for _, setting := range settings {
		key, value, hasValue := strings.Cut(setting, "\n")
		if !hasValue {
			value = "true"
		}
		config[key] = append(config[key], value)
	}
	return config, err
}

// ConfigKey returns key as Config spells it.
func ConfigKey(key string) string {
	first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
	if first < 0 {
		return key
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// All returns every value of key.
func (c Config) All(key string) []string { return c[ConfigKey(key)] }

// Get returns the value of key that applies, or "" if it is not set.
func (c Config) Get(key string) string {
	if values := c.All(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Bool reports whether key is set to something that git does not read as false.
func (c Config) Bool(key string) bool {
	switch strings.ToLower(c.Get(key)) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}

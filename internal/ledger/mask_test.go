package ledger

import (
	"strings"
	"testing"
)

// secret is built here so that no scanner takes this file for a leak.
var secret = strings.Repeat("s3Cr", 9)

// Each command has @@ where a secret goes and where *** must appear.
var secretive = []string{
	`GITHUB_TOKEN=@@ gh pr list`,
	`export DB_PASSWORD="@@ @@"; make`,
	`PGPASSWORD='@@' psql`,
	`STRIPE_KEY=@@ SECRET_KEY_BASE=@@ rails s`,
	`deploy --token @@ --api-key=@@ --env prod`,
	`git clone https://me:@@@example.com/r.git`,
	`git push https://@@@example.com/r.git`,
	`psql postgres://app:@@@db/app`,
	`curl -H "Authorization: @@" https://example.com`,
	`curl -H 'X-Api-Key: @@' https://example.com`,
	`http :8080 "Bearer @@"`,
	`curl -u @@ https://example.com`,
	`curl --user @@ https://example.com`,
	`curl 'https://example.com/?access_token=@@&page=2'`,
	`curl -d '{"user": "me", "password": "@@"}'`,
	`curl -d "{\"client_secret\": \"@@\"}"`,
	`mysql -u root -p@@ shop`,
	`sshpass -p @@ ssh -p 22 host`,
	`docker login -u me -p @@`,
	`redis-cli -a @@ ping`,
	`gh secret set DEPLOY --body @@`,
	`aws configure set aws_secret_access_key @@`,
	`npm config set //example.com/:_authToken=@@`,
	"cat >c.yml <<E\npassword: @@\nport: 1\nE",
	`python -c "connect(password = '@@')"`,
	`python -c "os.environ['API_KEY'] = '@@'"`,
	`PASS=@@ SSHPASS=@@ API_KEY2=@@ KEY=@@ stripe_key=@@ jwt=@@ run`,
	`PASSWORD=$'@@' run`,
	`run ${TOKEN:-@@`,
	`curl -fsSLu @@ -b "@@" --oauth2-bearer @@ 'https://example.com/?key=@@&X-Amz-Signature=@@'`,
	`curl https://hooks.slack.com/services/@@`,
	`echo @@ | docker login -u me --password-stdin`,
	`gh auth login --with-token <<< @@`,
	`git config github.token @@`,
	`keytool -storepass @@; openssl enc -k @@`,
	`sqlcmd "Server=db;Pwd=@@;AccountKey=@@"`,
	`psql -c "ALTER USER me PASSWORD '@@'"; mysql -e "CREATE USER me IDENTIFIED BY '@@'"`,
	`echo "machine example.com login me password @@" >.netrc`,
	`echo api_key: @@ >>c.yml`,
}

func TestMaskHidesSecrets(t *testing.T) {
	t.Parallel()
	for _, command := range secretive {
		want := strings.ReplaceAll(strings.ReplaceAll(command, "@@ @@", "@@"), "@@", masked)
		if got := Mask(strings.ReplaceAll(command, "@@", secret)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for _, prefix := range []string{"ghp_", "github_pat_", "glpat-", "xoxb-", "sk-", "sk-ant-api03-", "AKIA", "npm_", "eyJ"} {
		if got := Mask("echo " + prefix + secret + " | login"); got != "echo *** | login" {
			t.Error(got)
		}
	}
	for command, want := range map[string]string{
		`printf 'a\nghp_@@'`: `printf 'a\n***'`, `PASSWORD=a\ b\&c"@@ d" run`: `PASSWORD=*** run`,
		`git clone https://me:a/@@@example.com/r`: `git clone https://me:***@example.com/r`,
	} {
		if got := Mask(strings.ReplaceAll(command, "@@", secret)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if got := Mask("echo '-----BEGIN OPENSSH PRIVATE KEY-----\n" + secret + "\n-----END'"); strings.Contains(got, secret) {
		t.Error(got)
	}
	if got := excerpt(strings.Repeat("x ", 250) + "ghp_" + secret); strings.Contains(got, "ghp_") {
		t.Errorf("a secret across the cut: %s", got[490:])
	}
}

func TestMaskLeavesOtherTextAlone(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		`git commit -m "auth: refresh the token before it expires"`,
		`git push git@example.com:o/r.git HEAD:refs/heads/fix-password`,
		`git clone ssh://git@example.com:22/r.git`,
		`GH_TOKEN=$TOKEN gh api -H "Authorization: Bearer $TOKEN" user`,
		`echo "$PASSWORD" | docker login --password-stdin -u me`,
		`mkdir -p out && ssh -p 22 host && sort --key=2 f`,
		`curl -s example.com && git push -u origin main`,
		`mysql -p shop`,
		`grep -rn token internal/auth/token.go`,
		`npm_config_registry=x TOKEN_FILE=/run/t max_tokens=100 make sk-learn-example-app`,
		`test "$token" == x`,
		`PWD=/srv ASIA_PACIFIC_REGION=1 pass show mail`,
		`curl http://localhost:8080/@me && openssl req -key server.key -keyout k.pem`,
		`echo done | tee log; git commit -m "make the tests pass again, fix token v2"`,
		`git show 0123456789abcdef0123456789abcdef01234567:keyJustOneVeryLongFileName.go`,
	} {
		if got := Mask(command); got != command {
			t.Errorf("got  %s\nwant %s", got, command)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, command := range secretive {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if got := Mask(command + " ghp_" + secret); strings.Contains(got, "ghp_"+secret) {
			t.Error(got)
		}
	})
}

package web

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"

	"ridesim/internal/experiment"
	"ridesim/internal/web/portrait"
	"ridesim/replay"
)

// answers holds the JSON that a report's pages will ask for, by the address that a server would give it.
type answers map[string]json.RawMessage

// WriteRun writes the report of a log: its overview, and its city on the first and the last day.
func WriteRun(ctx context.Context, w io.Writer, log *replay.Log, logPath string) error {
	s := newSite(log, filepath.Base(logPath)) // a report travels, so it names no folder
	s.history.follow(ctx, log, false)
	<-s.history.done
	var err error
	all := answers{}
	add := func(name string, e endpoint, query string) {
		if key := name + "?" + query; err == nil && all[key] == nil {
			all[key], err = s.ask(ctx, e, query)
		}
	}
	add("run", s.run, "")
	add("overview", s.overview, "")
	if log.Days() > 0 {
		for _, day := range []int{1, log.Days()} {
			add("traffic", s.traffic, fmt.Sprint("day=", day))
			if portrait.Panel(log).Len() > 0 {
				add("worth", s.worth, fmt.Sprint("day=", day))
			}
		}
	}
	if err != nil {
		return err
	}
	return writeReport(w, log.Map.Name+": "+s.path, "js/main.js", all)
}

// WriteStudy writes the report of a comparison, an adoption study or a sweep, with the command that made it.
func WriteStudy(w io.Writer, report any, command string) error {
	study, err := json.Marshal(map[string]any{"report": report, "command": command, "metrics": experiment.Metrics})
	if err != nil {
		return err
	}
	return writeReport(w, command, "js/study.js", answers{"study?": study})
}

var reportPage = template.Must(template.New("").Parse(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{{.Policy}}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{.Title}}</title>
<link rel="icon" href="data:,">
<style nonce="{{.Nonce}}">{{.Style}}</style>
{{.ImportMap}}
<script type="application/json" id="answers">{{.Answers}}</script>
<script type="module" nonce="{{.Nonce}}">import {{.Entry}};</script>
</head>
<body><noscript>This report draws its charts with JavaScript. Save the file, and open it in a browser.</noscript></body>
</html>
`))

var (
	relativeImport = regexp.MustCompile(`from "(\.[^"]+)"`)
	fontURL        = regexp.MustCompile(`url\("(\.[^"]+)"\)`)
)

// writeReport writes one file that holds the styles, fonts and modules, and starts the module given.
func writeReport(w io.Writer, title, entry string, all answers) error {
	data, err := json.Marshal(all)
	if err != nil {
		return err
	}
	// No text within the data can know the data's own hash.
	hash := sha256.Sum256(data)
	nonce := hex.EncodeToString(hash[:16])
	modules := map[string]string{}
	addModule(modules, entry)
	imports, err := json.Marshal(map[string]any{"imports": modules})
	if err != nil {
		return err
	}
	style := ""
	sheets, _ := fs.Glob(assets, "css/*.css")
	for _, name := range sheets {
		style += rewrite(name, fontURL, func(font string) string { return `url("` + dataURL("font/woff2", asset(font)) + `")` })
	}
	return reportPage.Execute(w, map[string]any{
		"Title": title, "Nonce": nonce, "Entry": entry, "Style": template.CSS(style), "Answers": template.JS(data),
		"ImportMap": template.HTML(`<script type="importmap" nonce="` + nonce + `">` + string(imports) + `</script>`),
		"Policy":    fmt.Sprintf("%sscript-src 'nonce-%s'; style-src 'nonce-%[2]s'; font-src data:", lockdown, nonce),
	})
}

// addModule adds a module and all that it imports. A data URL has no folder,
// so modules name each other through an import map.
func addModule(modules map[string]string, name string) {
	if _, added := modules[name]; added {
		return
	}
	modules[name] = ""
	source := rewrite(name, relativeImport, func(imported string) string {
		addModule(modules, imported)
		return `from "` + imported + `"`
	})
	modules[name] = dataURL("text/javascript", source)
}

// rewrite returns an asset with each reference to another replaced, given that one's path.
func rewrite(name string, reference *regexp.Regexp, replace func(other string) string) string {
	return reference.ReplaceAllStringFunc(asset(name), func(match string) string {
		return replace(path.Join(path.Dir(name), reference.FindStringSubmatch(match)[1]))
	})
}

func asset(name string) string {
	content, err := fs.ReadFile(assets, name)
	if err != nil {
		panic(err) // the assets are part of the program
	}
	return string(content)
}

func dataURL(kind, content string) string {
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(content))
}

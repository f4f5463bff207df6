#!/bin/sh
# The figures of docs/papers.md:  benchmarks/papers.sh DATA OUT [committee|misrobaerta|fine-tune|spanish]...
# DATA holds each corpus as NAME.jsonl.gz, with the fields text, label (the corpus's own word) and publisher.
set -eu
out=$(realpath -m "$2")
cd "$1"
shift 2
[ $# -gt 0 ] || set -- committee misrobaerta fine-tune spanish

nine_types() {
    newswinnow evaluate "$@" --raw --max-tokens 128 --per-class 200 \
        --label reliable=credible,very-high=credible,high=credible,mostly-factual=credible \
        --label unreliable=skip,rumor=skip,state=skip,bs=skip,propaganda=skip \
        --label mixed=skip,fake-news=skip,conspiracy-pseudoscience=skip \
        fakenewscorpus.jsonl.gz bibliotecapleyades_reposts.jsonl.gz site_scrapes.jsonl.gz \
        nela_gt_masked.jsonl.gz newsagendas.jsonl.gz grafn_lowercased.jsonl.gz webis_clickbait22.jsonl.gz
}

for study in "$@"; do
    case $study in
    committee)
        newswinnow evaluate committee --out "$out" --raw \
            --label fake=misleading,false=misleading,propaganda=misleading,unreliable=misleading \
            --label real=credible,true=credible,non-propaganda=credible,reliable=credible \
            --label mixture=skip,unproven=skip \
            covid_banik.jsonl.gz mmcovid_en_short.jsonl.gz qprop_summaries.jsonl.gz isot.jsonl.gz \
            pubhealth_claims.jsonl.gz recovery.jsonl.gz
        ;;
    misrobaerta) nine_types misrobaerta --out "$out" --fakebert --rounds 2 ;;
    fine-tune)
        nine_types misrobaerta --out "$out/fine-tune" --rounds 1 --random-only \
            --fine-tune distilbert/distilroberta-base --fine-tune-epochs 2
        ;;
    spanish)
        newswinnow evaluate committee --out "$out/spanish" fakenews_spanish.jsonl.gz \
            --label fake=misleading,false=misleading,true=credible \
            --encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --max-tokens 128
        ;;
    *) echo "Unknown study: $study" >&2 && exit 2 ;;
    esac
done

module git-receipts

go 1.26.0

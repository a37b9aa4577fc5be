#include "ui/network/part_panel.hpp"

#include <QFormLayout>

#include "core/base/text.hpp"
#include "core/study/network/ready_layers.hpp"
#include "ui/editors/controls.hpp"
#include "ui/editors/entry_field.hpp"
#include "ui/network/code_edit.hpp"
#include "ui/network/highlighter.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

QLabel* mistake_label(const QString& id) {
    QLabel* label = alarm_label();
    label->setObjectName(id);
    return label;
}

void add_variables(QStringList& words, const study::NetworkStudy& network, const FieldPath& path,
                   const QString& ending) {
    const std::optional<study::NetworkPart> part = study::part_at(network, path);
    for (const network::Variable& variable : network.model->variables) {
        const bool is_named =
            !variable.name.empty() && is_letter(variable.name[0]) && !variable.formula && variable.size == 0;
        if (part && variable.population == part->population && is_named)
            words.append(from_utf8(variable.name) + ending);
    }
}

QStringList words_for(const study::NetworkStudy& network, const std::optional<study::NetworkPart>& part,
                      const std::string& key) {
    const std::map<std::string, QStringList> choices{
        {"method", {"euler", "exact", "exponential_euler", "heun", "milstein", "rk2", "rk4"}},
        {"border", {"zero", "mirror"}},
        {"channel", {"excite", "inhibit", "none"}},
        {"normalize", {"none", "l2", "sum", "max"}},
        {"operation", {"max", "sum", "mean"}}};
    if (choices.contains(key)) return choices.at(key);
    QStringList words;
    if (key == "weights") words = {"f_pre", "arbor"};
    if (key == "source" || key == "target" || key == "of") {
        for (const network::Population& population : network.model->populations)
            words.append(from_utf8(population.name));
        return words;
    }
    if (part) {
        for (const FieldPath& path : {part->path, part->is_monitor() ? part->source : part->target})
            add_variables(words, network, path, "");
    }
    if (part && part->kind == study::NetworkPart::Kind::Synapses) {
        add_variables(words, network, part->source, "_pre");
        add_variables(words, network, part->target, "_post");
    }
    for (const network::Named& constant : network.description.constants) words.append(from_utf8(constant.name));
    for (const network::TimedArrayText& input : network.description.timed_arrays) words.append(from_utf8(input.name));
    words += built_in_words();
    words += {"dt", "xi", "and", "or", "not", "for", "in", "if", "true", "false"};
    words.removeDuplicates();
    return words;
}

/// In a table of pairs, a mistake in one member is on the line that starts with its name.
Message placed_in_pairs(Message mistake, const FieldPath& table, const QString& text) {
    if (mistake.field.size() <= table.size()) return mistake;
    const QStringList lines = text.split('\n');
    const auto line = std::find_if(lines.begin(), lines.end(), [&](const QString& one) {
        return one.section('=', 0, 0).trimmed() == from_utf8(mistake.field[table.size()]);
    });
    mistake.line = static_cast<int>(line - lines.begin()) + 1;
    mistake.column = 0;
    return mistake;
}

}  // namespace

PartPanel::PartPanel(NetworkEditing& editing) : editing_(editing) {
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(320);
    connect(&editing, &NetworkEditing::changed, this, &PartPanel::refresh);
}

void PartPanel::rebuild(const std::optional<study::NetworkPart>& part) {
    for (const Entry& entry : std::exchange(entries_, {})) entry.edit->disconnect(this);
    // One of its fields may be the caller.
    if (QWidget* earlier = takeWidget()) earlier->deleteLater();
    auto* page = new QVBoxLayout(new QWidget);
    auto* form = new QFormLayout;
    page->addLayout(form);
    page->addStretch(1);
    form->setVerticalSpacing(5);
    page->insertWidget(0, heading_label(part ? name_of(part->kind) : tr("The run and the constants")));
    page->insertWidget(1, elsewhere_ = mistake_label("mistake"));
    name_ = nullptr;
    patches_ = nullptr;
    if (part) {
        name_ = new EntryField("name", tr("Name"), 12,
                               [this](const QString& name) { return editing_.rename_selected(name.toStdString()); });
        form->addRow(tr("Name"), name_);
    }
    for (const FormRow& row : form_of(part)) {
        const QString id = from_utf8(row.field.path.back());
        auto* edit = new CodeEdit(id, row.label, row.is_one_line());
        edit->setPlaceholderText(row.hint);
        entries_.push_back({row, edit, mistake_label(id + " mistake")});
        auto* both = new QVBoxLayout;
        both->setSpacing(2);
        both->addWidget(edit);
        both->addWidget(entries_.back().mistake);
        if (id == "patch") both->addWidget(patches_ = offer_for(row.field));
        if (id == "equations" || id == "constants") {
            both->insertWidget(0, plain_label(row.label));
            form->addRow(both);
        } else {
            form->addRow(plain_label(row.label), both);
        }
        connect(edit, &CodeEdit::typed, this, [this, k = entries_.size() - 1] {
            entries_[k].is_typed = true;
            editing_.draft(entries_[k].row.field, entries_[k].edit->toPlainText().toStdString());
        });
        connect(edit, &CodeEdit::finished, this, [this] { editing_.apply_drafts(); });
        connect(edit, &CodeEdit::abandoned, this, [this] {
            for (Entry& entry : entries_) entry = {entry.row, entry.edit, entry.mistake};
            editing_.drop_drafts();
        });
    }
    setWidget(page->parentWidget());
}

QLabel* PartPanel::offer_for(const study::FormField& field) {
    auto* offer = new QLabel;
    offer->setObjectName("valid_patches");
    offer->setWordWrap(true);
    offer->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    connect(
        offer, &QLabel::linkActivated, this,
        [this, field](const QString& patch) {
            entry_of(field.path)->is_typed = false;
            editing_.draft(field, patch.toStdString());
            editing_.apply_drafts();
        },
        Qt::QueuedConnection);
    return offer;
}

void PartPanel::refresh() {
    if (editing_.network() == nullptr) return;
    const std::optional<study::NetworkPart> part = editing_.selected();
    const std::pair wanted{part ? part->path : FieldPath{}, part ? part->kind : study::NetworkPart::Kind{}};
    if (std::exchange(shown_, wanted) != wanted) rebuild(part);
    if (name_ != nullptr) name_->show_value(from_utf8(part->name()));
    std::vector<study::FormField> fields(entries_.size());
    std::transform(entries_.begin(), entries_.end(), fields.begin(),
                   [](const Entry& entry) { return entry.row.field; });
    const std::vector<std::string> texts = editing_.texts(fields);
    for (std::size_t k = 0; k < entries_.size(); ++k) {
        Entry& entry = entries_[k];
        const bool is_draft = editing_.has_draft(entry.row.field.path);
        const bool is_new = std::exchange(entry.stored, texts[k]) != texts[k];
        // What has just been typed stays as it was typed.
        entry.edit->show_text(is_new && !entry.is_typed ? from_utf8(texts[k]) : entry.edit->toPlainText(), is_draft);
        entry.is_typed = entry.is_typed && is_draft;
        entry.edit->set_words(words_for(*editing_.network(), part, entry.row.field.path.back()));
    }
    if (patches_ != nullptr) {
        QStringList links;
        for (const std::string& patch : study::valid_patches(*editing_.network(), *part))
            links.append(QString("<a href='%1'>%2</a>")
                             .arg(from_utf8(patch), from_utf8(patch.substr(1, patch.size() - 2)).replace(", ", "×")));
        patches_->setText(tr("Valid: %1 …").arg(links.join(" &nbsp;")));
    }
    show_mistake();
}

PartPanel::Entry* PartPanel::entry_of(const FieldPath& field) {
    const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
        const FieldPath& path = entry.row.field.path;
        return path.size() <= field.size() && std::equal(path.begin(), path.end(), field.begin());
    });
    return found == entries_.end() ? nullptr : &*found;
}

void PartPanel::show_mistake() {
    const std::optional<Message> mistake = editing_.mistake() ? editing_.mistake() : editing_.refusal();
    const Entry* faulty = mistake ? entry_of(mistake->field) : nullptr;
    for (const Entry& entry : entries_) {
        entry.mistake->setVisible(&entry == faulty);
        if (&entry != faulty) {
            entry.edit->mark(std::nullopt);
            continue;
        }
        const bool is_pairs = entry.row.field.spelling == study::Spelling::Pairs;
        entry.edit->mark(is_pairs ? placed_in_pairs(*mistake, entry.row.field.path, entry.edit->toPlainText())
                                  : *mistake);
        entry.mistake->setText(mistake->text.section(": ", 1));
    }
    elsewhere_->setVisible(editing_.mistake() && faulty == nullptr);
    if (mistake) elsewhere_->setText(tr("What you typed waits on this: %1").arg(mistake->text));
}

void PartPanel::lead_to(const FieldPath& field) {
    if (field.empty()) return;
    const std::optional<study::NetworkPart> part = study::part_at(*editing_.network(), field);
    editing_.select(part ? part->path : FieldPath{});
    if (const Entry* entry = entry_of(field)) {
        entry->edit->setFocus();
        ensureWidgetVisible(entry->edit);
    }
}

}  // namespace concord::ui
